#include "sparse-mlir/Dialect/SolveOps.h"

#include "Family.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Solve>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/SolveOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/SolveOps.cpp.inc"
