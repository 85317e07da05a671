# CMake learned the flag in 3.25.2; Debian 12 has 3.25.1.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

find_package(CUDAToolkit REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cu *.cpp)
# These use `wgmma`, which only sm_90a has. Later GPUs still need plain PTX, so that takes a further
# pass of the compiler, which the other files are spared.
set(warpgroup_sources Convolution/HalfConvolve.cu Convolution/HalfCorrelate.cu
  Tiles/TileAttention.cu Tiles/TwoOfFour.cu)
list(TRANSFORM warpgroup_sources PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
list(REMOVE_ITEM sources ${warpgroup_sources})
set(architectures ${CMAKE_CUDA_ARCHITECTURES})
list(TRANSFORM architectures REPLACE "^90-real$" "90a-real")
list(TRANSFORM architectures REPLACE "^90$" "90a-real;90-virtual")
add_library(sparse-cuda-warpgroups OBJECT ${warpgroup_sources})
set_target_properties(sparse-cuda-warpgroups PROPERTIES
  CUDA_ARCHITECTURES "${architectures}" POSITION_INDEPENDENT_CODE ON)

add_library(sparse-cuda MODULE ${sources})
# cuBLAS is loaded at run time, from here if the system does not find it.
set_source_files_properties(Matmul/Cublas.cpp PROPERTIES
  COMPILE_DEFINITIONS "SPARSE_CUDA_LIBRARY_DIR=\"${CUDAToolkit_LIBRARY_DIR}\"")
target_link_libraries(sparse-cuda PRIVATE sparse-cuda-warpgroups ${CMAKE_DL_LIBS})
target_link_options(sparse-cuda PRIVATE LINKER:--no-undefined)

set(flags --expt-relaxed-constexpr --extended-lambda -Xcompiler=-Wall,-fwrapv -Xfatbin=-compress-all)
if(SPARSE_WERROR)
  list(APPEND flags --Werror=all-warnings)
endif()
foreach(target sparse-cuda sparse-cuda-warpgroups)
  set_target_properties(${target} PROPERTIES
    CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static CUDA_VISIBILITY_PRESET hidden)
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  target_include_directories(${target} SYSTEM PRIVATE ${CMAKE_CUDA_TOOLKIT_INCLUDE_DIRECTORIES})
  target_link_libraries(${target} PRIVATE SparseSupport)
  target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${flags}>")
endforeach()
