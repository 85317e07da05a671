# Libraries other than MLIR.

find_package(Threads REQUIRED)
find_package(Eigen3 REQUIRED NO_MODULE)
find_package(PkgConfig REQUIRED)
pkg_check_modules(Highway REQUIRED IMPORTED_TARGET libhwy)
pkg_check_modules(Sleef REQUIRED IMPORTED_TARGET sleef)
# Only generated code calls SLEEF, so the linker sees no need for it.
set(SPARSE_KEEP_SLEEF
  -Wl,--push-state,--no-as-needed,${Sleef_LINK_LIBRARIES},--pop-state PkgConfig::Sleef)
find_package(ZLIB REQUIRED)
find_package(PNG REQUIRED)
# Debian's CMake package for libzip names programs that it does not install.
pkg_check_modules(Zip REQUIRED IMPORTED_TARGET libzip)
find_package(FastFloat REQUIRED)
find_package(nlohmann_json 3 REQUIRED)

if(SPARSE_ENABLE_MPI)
  find_package(MPI COMPONENTS C)
endif()

set(SPARSE_HAS_CUDA OFF)
if(SPARSE_ENABLE_CUDA)
  include(CheckLanguage)
  check_language(CUDA)
  if(CMAKE_CUDA_COMPILER)
    if(NOT CMAKE_CUDA_ARCHITECTURES)
      set(CMAKE_CUDA_ARCHITECTURES 80-real 90)
    endif()
    enable_language(CUDA)
    if(CMAKE_CUDA_COMPILER_VERSION VERSION_GREATER_EQUAL 12.8)
      set(SPARSE_HAS_CUDA ON)
    else()
      message(WARNING "The CUDA plugin needs CUDA 12.8 or later; building without it")
    endif()
  endif()
endif()
message(STATUS "CUDA plugin: ${SPARSE_HAS_CUDA}")
