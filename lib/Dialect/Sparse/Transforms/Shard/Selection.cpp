#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder, SliceOp op) {
  requireOtherAxis(resolveAxis(op.getAxis(), rankOf(op.getInput())), sharder.placed(op.getInput()));
  return shardLocally(sharder, op);
}

Placed shard(Sharder &sharder, TopKOp op) {
  requireOtherAxis(rankedAxisOf(op), sharder.placed(op.getInput()));
  return shardLocally(sharder, op);
}

Placed shard(Sharder &sharder, ConcatOp op) {
  Placed first = sharder.placed(
      *llvm::find_if(op.getInputs(), [&](Value x) { return sharder.placed(x).isSplit(); }));
  requireOtherAxis(resolveAxis(op.getAxis(), rankOf(first.local)), first);
  auto operands = llvm::map_to_vector(op.getInputs(), [&](Value input) {
    return sharder.split(input, first.axis, first.division).local;
  });
  return sharder.apply(op, operands, first.axis, first.division);
}

Placed shard(Sharder &sharder, SortOp op) {
  Placed input = sharder.placed(op.getInput());
  requireOtherAxis(resolveAxis(op.getAxis(), rankOf(op.getInput())), input);
  auto types = llvm::map_to_vector(op->getResultTypes(),
                                   [&](Type type) { return localType(type, input.axis); });
  Operation *sort = sharder.build<SortOp>(types, input.local, op->getAttrDictionary().getValue());
  return {sort->getResult(0), input.axis, input.division};
}

Placed shard(Sharder &sharder, PruneOp op) { return shardLocally(sharder, op); }

} // namespace

SPARSE_SHARD_RULES(SelectionOps)

} // namespace sparse_mlir::compiler::sparse
