cmake_minimum_required(VERSION 3.25)
project(sparse-mlir VERSION 0.1.0 LANGUAGES C CXX)

option(SPARSE_BUILD_COMPILER "Build the compiler and the tools, which need MLIR" ON)
option(SPARSE_ENABLE_CUDA "Build the CUDA plugin if nvcc is found" ON)
option(SPARSE_WERROR "Treat warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/cmake)
include(Options)
include(Dependencies)

add_subdirectory(lib/Support)
add_subdirectory(lib/Kernels/CPU)
add_subdirectory(lib/Runtime)
add_subdirectory(lib/IO)
add_subdirectory(lib/Driver)
if(SPARSE_HAS_CUDA)
  add_subdirectory(lib/Kernels/CUDA)
endif()
