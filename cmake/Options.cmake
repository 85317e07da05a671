# Compiler and linker settings shared by every target.

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

find_program(CCACHE ccache)
if(CCACHE AND NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER
      ${CMAKE_COMMAND} -E env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_NOHASHDIR=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  set(CMAKE_CUDA_COMPILER_LAUNCHER ${CMAKE_CXX_COMPILER_LAUNCHER})
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=lld SPARSE_HAS_LLD)
if(SPARSE_HAS_LLD)
  add_link_options($<$<LINK_LANGUAGE:CXX>:-fuse-ld=lld>)
endif()
add_link_options(LINKER:--gc-sections LINKER:--as-needed)

# Integers wrap, and a product and a sum become one instruction only where a kernel asks for it, so
# that vector code and its scalar tail round alike.
set(flags -Wall -Wextra -fwrapv -ffp-contract=off -fno-math-errno -ffunction-sections)
# Symbols are visible, for the users of libsparse-compiler, but calls within a library stay direct.
list(APPEND flags -fno-semantic-interposition)
if(SPARSE_WERROR)
  list(APPEND flags -Werror)
endif()
add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:${flags}>")
# Lets ccache serve precompiled headers.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -fno-pch-timestamp>")
include_directories(${PROJECT_SOURCE_DIR}/include)

# A library of every source file in the current folder and below. Its objects register themselves,
# so all of them are linked: list each such library on the program or shared library itself.
#
# sparse_add_objects(NAME LIBRARY... [EXCEPT SOURCE...])
function(sparse_add_objects name)
  cmake_parse_arguments(PARSE_ARGV 1 given "" "" EXCEPT)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  list(REMOVE_ITEM sources ${given_EXCEPT})
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC ${given_UNPARSED_ARGUMENTS})
  # A private header is named by its path from there.
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/lib)
  # Most files are short, and would spend half of their time on these.
  target_precompile_headers(${name} PRIVATE <algorithm> <array> <atomic> <cmath> <functional> <map>
    <memory> <mutex> <optional> <set> <span> <stdexcept> <string> <unordered_map> <vector>)
endfunction()

# Makes a shared library export only what the linker's version script `script` lists.
function(sparse_limit_exports target script)
  target_link_options(${target} PRIVATE LINKER:--version-script=${script})
  set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${script})
endfunction()
