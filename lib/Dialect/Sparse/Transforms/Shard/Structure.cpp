#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Placed shard(Sharder &sharder,
             OneOf<ToDenseOp, FromDenseOp, ConvertOp, PatternOp, FullLikeOp> auto op) {
  return shardLocally(sharder, op);
}

/// The values are divided like any tensor of their length, so that they fit each such tensor.
Placed shard(Sharder &sharder, ValuesOp op) {
  Placed input = sharder.split(op.getInput(), 0);
  RankBuilder::Share stored = sharder.storedEntriesOf(input);
  Placed values =
      sharder.apply(op, input.local, 0, sharder.divide(sharder.totalOf(stored.division)));
  values.local = sharder.move(sharder.route(stored, values.division), values.local);
  return values;
}

Placed shard(Sharder &sharder, WithValuesOp op) {
  Placed like = sharder.split(op.getLike(), 0);
  Placed values = sharder.split(op.getValues(), 0);
  auto route = sharder.route(sharder.storedEntriesOf(like), values.division);
  return sharder.apply(op, {like.local, sharder.moveBack(route, values.local)}, 0, like.division);
}

Placed shard(Sharder &sharder, NnzOp op) {
  Value own = sharder.make<NnzOp>(sharder.countType(), sharder.placed(op.getInput()).local);
  return {sharder.totalOf(sharder.locate(own))};
}

} // namespace

SPARSE_SHARD_RULES(StructureOps)

} // namespace sparse_mlir::compiler::sparse
