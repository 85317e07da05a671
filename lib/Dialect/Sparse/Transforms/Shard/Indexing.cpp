#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// Each rank takes its share of the index, and fetches the rows that it names.
Placed shard(Sharder &sharder, GatherOp op) {
  Placed input = sharder.placed(op.getInput());
  int axis = resolveAxis(op.getAxis(), rankOf(input.local));
  if (input.isSplit() && input.axis != axis) {
    int gained = rankOf(op.getResult()) - rankOf(input.local);
    return sharder.apply(op, {input.local, sharder.whole(op.getIndex())},
                         input.axis + (input.axis > axis ? gained : 0), input.division);
  }
  if (rankOf(op.getIndex()) == 0)
    refuse("its index has no dimension to split; give it one");
  Placed index = sharder.split(op.getIndex(), 0);
  if (!input.isSplit())
    return sharder.apply(
        op,
        {sharder.vary(input.local), sharder.check(index, "index", sharder.dim(input.local, axis))},
        axis, index.division);
  if (!isDense(input.local.getType()))
    refuse("it takes stored entries from other ranks");
  auto lookup = sharder.lookUp(index.local, input.division);
  return sharder.apply(op, {sharder.fetch(lookup.halo, input), lookup.positions}, axis,
                       index.division);
}

template <OneOf<GatherGradOp, ScatterAddOp> Op>
Placed shard(Sharder &sharder, Op op) {
  Placed input = sharder.placed(op.getInput());
  int rank = rankOf(input.local);
  if (!isDense(op.getType()) || !isDense(op.getUpdates().getType()) || input.axis > 0 ||
      resolveAxis(op.getAxis(), rank) != 0 || rankOf(op.getIndex()) != 1)
    refuse("it must add rows to a tensor, by a 1-D index");
  Placed index = sharder.split(op.getIndex(), 0);
  Value updates = rankOf(op.getUpdates()) == rank
                      ? sharder.split(op.getUpdates(), 0, index.division).local
                      : sharder.vary(sharder.whole(op.getUpdates()));
  auto addInto = [&](const SizeList &sizes, Value positions) {
    Value zeros = sharder.broadcast(sharder.constant(0.0, elementOf(op.getType())), sizes);
    return sharder.make<ScatterAddOp>(zeros.getType(), {zeros, positions, updates});
  };
  SizeList sizes = sharder.sizesOf(input.local);
  Placed sums;
  if (input.isSplit()) {
    auto lookup = sharder.lookUp(index.local, input.division);
    sizes[0] = sharder.sizesOf(lookup.needed)[0];
    sums = sharder.deliver(lookup.halo, addInto(sizes, lookup.positions));
  } else {
    sums = {sharder.sumOverRanks(
        addInto(sizes, sharder.check(index, "index", sharder.count(sizes[0]))))};
  }
  Type type = localType(op.getType(), sums.axis);
  sums.local = std::is_same_v<Op, ScatterAddOp>
                   ? sharder.make<AddOp>(type, {input.local, sums.local})
                   : sharder.make<ToDenseOp>(type, sums.local);
  return sums;
}

} // namespace

SPARSE_SHARD_RULES(IndexingOps)

} // namespace sparse_mlir::compiler::sparse
