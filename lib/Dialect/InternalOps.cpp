#include "sparse-mlir/Dialect/InternalOps.h"

#include "Family.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Internal>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/InternalOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/InternalOps.cpp.inc"
