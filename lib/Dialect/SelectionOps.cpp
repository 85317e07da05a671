#include "sparse-mlir/Dialect/SelectionOps.h"

#include "Family.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Selection>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/SelectionOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/SelectionOps.cpp.inc"
