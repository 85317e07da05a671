#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder,
             OneOf<ToDenseOp, FromDenseOp, ConvertOp, PatternOp, FullLikeOp> auto op) {
  return shardLocally(sharder, op);
}

/// The ranks' entries follow each other if the value is split by rows.
Value divideEntries(Sharder &sharder, const Placed &sparse) {
  return sharder.locate(sharder.make<NnzOp>(sharder.countType(), sparse.local));
}

Value redivide(Sharder &sharder, Value rows, Value from, Value to) {
  Value plan =
      sharder.make<ShardRedivideOp>(PlanType::get(rows.getContext(), "exchange"), {from, to});
  Value started = sharder.make<ShardSendOp>(rows.getType(), {plan, rows});
  return sharder.make<ShardReceiveOp>(rows.getType(), {plan, started});
}

/// The values are divided like any tensor of their length, so that they fit each such tensor.
Placed shard(Sharder &sharder, ValuesOp op) {
  Placed input = sharder.split(op.getInput(), 0);
  Value stored = divideEntries(sharder, input);
  Placed values = sharder.apply(op, input.local, 0, sharder.divide(sharder.totalOf(stored)));
  values.local = redivide(sharder, values.local, stored, values.division);
  return values;
}

Placed shard(Sharder &sharder, WithValuesOp op) {
  Placed like = sharder.split(op.getLike(), 0);
  Placed values = sharder.split(op.getValues(), 0);
  Value own = redivide(sharder, values.local, values.division, divideEntries(sharder, like));
  return sharder.apply(op, {like.local, own}, 0, like.division);
}

Placed shard(Sharder &sharder, NnzOp op) {
  return {sharder.totalOf(divideEntries(sharder, sharder.placed(op.getInput())))};
}

} // namespace

SPARSE_SHARD_RULES(StructureOps)

} // namespace sparse_mlir::compiler::sparse
