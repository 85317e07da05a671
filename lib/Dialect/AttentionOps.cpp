#include "sparse-mlir/Dialect/AttentionOps.h"

#include "Family.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Attention>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/AttentionOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/AttentionOps.cpp.inc"
