#include "sparse-mlir/Dialect/ShardOps.h"

#include "Dialect/Utils/Definitions.h"

namespace sparse_mlir::compiler {

template <>
void SparseDialect::addFamily<family::Shard>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/ShardOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/ShardOps.cpp.inc"
