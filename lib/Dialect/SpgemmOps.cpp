#include "sparse-mlir/Dialect/SpgemmOps.h"

#include "Family.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Spgemm>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/SpgemmOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/SpgemmOps.cpp.inc"
