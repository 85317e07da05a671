# CMake learned the flag in 3.25.2; Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

find_package(CUDAToolkit REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu *.cpp)
add_library(sparse-cuda MODULE ${sources})
set_target_properties(sparse-cuda PROPERTIES
  CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden)
target_include_directories(sparse-cuda PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_include_directories(sparse-cuda SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
# cuBLAS is loaded at run time, from here if the system does not find it.
set_source_files_properties(Matmul/Cublas.cpp PROPERTIES
  COMPILE_DEFINITIONS "SPARSE_CUDA_LIBRARY_DIR=\"${CUDAToolkit_LIBRARY_DIR}\"")
target_link_libraries(sparse-cuda PRIVATE SparseSupport ${CMAKE_DL_LIBS})
target_link_options(sparse-cuda PRIVATE LINKER:--no-undefined)

set(flags --expt-relaxed-constexpr --extended-lambda -Xcompiler=-Wall,-fwrapv -Xfatbin=-compress-all)
if(SPARSE_WERROR)
  list(APPEND flags --Werror=all-warnings)
endif()
target_compile_options(sparse-cuda PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
