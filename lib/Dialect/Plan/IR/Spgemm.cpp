#include "sparse-mlir/Dialect/SpgemmOps.h"

#include "Dialect/Utils/Definitions.h"

namespace sparse_mlir::compiler {
namespace {

/// A vector takes one dimension away.
int productRank(int lhs, int rhs) { return std::max(lhs, rhs) - (std::min(lhs, rhs) == 1 ? 1 : 0); }

} // namespace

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
