# MLIR's archives name none of LLVM's, which therefore come last.
add_executable(sparse-run sparse-run.cpp)
target_link_libraries(sparse-run PRIVATE
  SparseDriver SparseIO SparseRuntime SparseCpuKernels SparseExecution ${SPARSE_LLVM_LIBRARIES})

add_executable(sparse-opt sparse-opt.cpp)
target_link_libraries(sparse-opt PRIVATE
  SparseMlirHeaders SparseExecution MLIROptLib ${SPARSE_LLVM_LIBRARIES})
