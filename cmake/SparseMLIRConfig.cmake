# find_package(SparseMLIR) gives the library SparseMLIR::Runtime, each tool as in
# SparseMLIR::sparse-run, and the function below.

include(${CMAKE_CURRENT_LIST_DIR}/SparseMLIRTargets.cmake)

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
