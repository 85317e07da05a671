# MLIR's archives name none of LLVM's, which therefore come last.
foreach(tool sparse-run sparse-compile)
  add_executable(${tool} ${tool}.cpp)
  target_link_libraries(${tool} PRIVATE
    SparseDriver SparseIO SparseRuntime SparseCpuKernels SparseExecution ${SPARSE_LLVM_LIBRARIES})
endforeach()

add_executable(sparse-opt sparse-opt.cpp)
target_link_libraries(sparse-opt PRIVATE
  SparseMlirHeaders SparseFiles SparseExecution MLIROptLib ${SPARSE_LLVM_LIBRARIES})

add_executable(sparse-lsp-server sparse-lsp-server.cpp)
target_link_libraries(sparse-lsp-server PRIVATE
  SparseMlirHeaders SparseDialect MLIRLspServerLib LLVMSupportLSP ${SPARSE_LLVM_LIBRARIES})
