add_subdirectory(shlib)

function(sparse_add_tool name)
  add_executable(${name} ${name}.cpp)
  target_link_libraries(${name} PRIVATE sparse-compiler ${ARGN})
  set_property(GLOBAL APPEND PROPERTY SPARSE_TOOLS ${name})
endfunction()

sparse_add_tool(sparse-run SparseDriver SparseIO)
sparse_add_tool(sparse-compile SparseDriver SparseIO)
sparse_add_tool(sparse-opt SparseMlirHeaders SparseFiles)
sparse_add_tool(sparse-lsp-server SparseMlirHeaders)

# What scripts/quickstart builds.
add_custom_target(minimal)
add_dependencies(minimal sparse-run sparse-opt)
if(SPARSE_HAS_CUDA)
  add_dependencies(minimal sparse-cuda)
endif()
