# For pip: the compiler and the libraries that scripts/build would take, if they are installed.

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH checkout)
set(toolchain /usr/lib/llvm-22)
if(EXISTS ${checkout}/.deps/conda/installed)
  set(toolchain ${checkout}/.deps/conda)
  list(APPEND CMAKE_PREFIX_PATH ${toolchain})
endif()
if(NOT CMAKE_CXX_COMPILER AND EXISTS ${toolchain}/bin/clang++)
  set(CMAKE_C_COMPILER ${toolchain}/bin/clang)
  set(CMAKE_CXX_COMPILER ${toolchain}/bin/clang++)
endif()
