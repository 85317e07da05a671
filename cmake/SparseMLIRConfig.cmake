# find_package(SparseMLIR) gives the library SparseMLIR::Runtime, each tool as in
# SparseMLIR::sparse-run, and the function below.
#
# With COMPONENTS Compiler it finds MLIR too, and gives SparseMLIR::Compiler: the dialects, the passes
# and the MLIR that the tools use. SparseMLIR_TABLEGEN_DIR holds the dialects' records.

include(${CMAKE_CURRENT_LIST_DIR}/SparseMLIRTargets.cmake)

foreach(component IN LISTS SparseMLIR_FIND_COMPONENTS)
  if(NOT component STREQUAL Compiler OR NOT EXISTS ${CMAKE_CURRENT_LIST_DIR}/SparseMLIRCompiler.cmake)
    set(SparseMLIR_FOUND FALSE)
    set(SparseMLIR_NOT_FOUND_MESSAGE "This installation has no component ${component}")
    return()
  endif()
  include(CMakeFindDependencyMacro)
  find_dependency(MLIR CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)
  if(NOT LLVM_VERSION_MAJOR EQUAL 22)
    set(SparseMLIR_FOUND FALSE)
    set(SparseMLIR_NOT_FOUND_MESSAGE "MLIR 22 is needed, but MLIR_DIR holds ${LLVM_PACKAGE_VERSION}")
    return()
  endif()
  include(${CMAKE_CURRENT_LIST_DIR}/SparseMLIRCompiler.cmake)
  set_property(TARGET SparseMLIR::Compiler APPEND
    PROPERTY INTERFACE_INCLUDE_DIRECTORIES ${MLIR_INCLUDE_DIRS} ${LLVM_INCLUDE_DIRS})
  cmake_path(SET SparseMLIR_TABLEGEN_DIR NORMALIZE
    ${CMAKE_CURRENT_LIST_DIR}/../../../share/sparse-mlir/dialects)
endforeach()

# sparse_mlir_add_graph(NAME graph.mlir [FLAGS of sparse-compile...])
#
# Makes a static library NAME of the graph. Whatever links it can include NAME.h.
function(sparse_mlir_add_graph name graph)
  cmake_path(ABSOLUTE_PATH graph)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}-graph)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${folder}/${name}.o ${folder}/${name}.h
    COMMAND SparseMLIR::sparse-compile ${graph} -o ${folder}/${name}.o ${ARGN}
    DEPENDS ${graph} SparseMLIR::sparse-compile VERBATIM)
  add_library(${name} STATIC ${folder}/${name}.o)
  get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
  list(FILTER languages INCLUDE REGEX "^(C|CXX)$")
  list(GET languages 0 language)
  set_target_properties(${name} PROPERTIES LINKER_LANGUAGE ${language})
  target_include_directories(${name} INTERFACE ${folder})
  target_link_libraries(${name} INTERFACE SparseMLIR::Runtime m)
endfunction()
