#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder, LayerNormOp op) {
  requireOtherAxis(rankOf(op.getInput()) - 1, sharder.placed(op.getInput()));
  return shardLocally(sharder, op);
}

} // namespace

SPARSE_SHARD_RULES(NormalizationOps)

} // namespace sparse_mlir::compiler::sparse
