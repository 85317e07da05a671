#include "Sharder.h"

#include "sparse-mlir/Dialect/SelectionOps.h"

#include "mlir/Dialect/Tensor/IR/Tensor.h"

namespace sparse_mlir::compiler {
namespace {

/// An op that treats each slice of its first operand along the split axis on its own.
Placed shardLocally(Sharder &sharder, Operation *op) {
  Placed input = sharder.placed(op->getOperand(0));
  SmallVector<Value> operands = {input.local};
  for (Value further : op->getOperands().drop_front())
    operands.push_back(sharder.vary(sharder.whole(further)));
  if (input.axis >=
      std::min(describe(input.local).sparseRank(), describe(op->getResult(0)).sparseRank()))
    refuse("its operand is split along a dense dimension");
  return sharder.apply(op, operands, input.axis, input.division);
}

void requireOtherAxis(int axis, const Placed &input) {
  if (axis == input.axis)
    refuse("it works along axis ", axis, ", which is split");
}

Placed shardSlice(Sharder &sharder, SliceOp op) {
  requireOtherAxis(resolveAxis(op.getAxis(), rankOf(op.getInput())), sharder.placed(op.getInput()));
  return shardLocally(sharder, op);
}

Placed shardTopK(Sharder &sharder, TopKOp op) {
  requireOtherAxis(rankedAxisOf(op), sharder.placed(op.getInput()));
  return shardLocally(sharder, op);
}

/// See `Broadcasting::rewriteMask` for why it leaves out the empty columns.
Placed shardSoftmax(Sharder &sharder, Operation *op) {
  Placed input = sharder.placed(op->getOperand(0));
  requireOtherAxis(softmaxAxis(op), input);
  if (!isSparse(input.local.getType()) || describe(input.local).sparseRank() != 2 || input.axis > 0)
    return shardLocally(sharder, op);
  Value scores = sharder.relabel(input.local, sharder.compact(input.local).pattern);
  Value weights = sharder.copy(op, scores.getType(), scores);
  return {sharder.make<WithValuesOp>(localType(op->getResultTypes()[0], 0),
                                     {input.local, sharder.storedValues(weights)}),
          0, input.division};
}

Placed shardConcat(Sharder &sharder, ConcatOp op) {
  Placed first = sharder.placed(
      *llvm::find_if(op.getInputs(), [&](Value x) { return sharder.placed(x).isSplit(); }));
  requireOtherAxis(resolveAxis(op.getAxis(), rankOf(first.local)), first);
  auto operands = llvm::map_to_vector(op.getInputs(), [&](Value input) {
    return sharder.split(input, first.axis, first.division).local;
  });
  return sharder.apply(op, operands, first.axis, first.division);
}

Placed shardTranspose(Sharder &sharder, TransposeOp op) {
  Placed input = sharder.placed(op.getInput());
  int64_t axis = inverseOf(permutationOf(op))[input.axis];
  return sharder.apply(op, input.local, static_cast<int>(axis), input.division);
}

Placed shardReshape(Sharder &sharder, ReshapeOp op) {
  Placed input = sharder.split(op.getInput(), 0);
  if (rankOf(op.getResult()) == 0)
    refuse("it does not keep the rows");
  Value requested = sharder.shape(sharder.requestedSizes(op, op.getSizes()));
  Value own = sharder.make<ShardReshapeOp>(
      sharder.sizesType(), {input.division, sharder.shape(sharder.wholeSizes(input)), requested});
  return sharder.apply(op, {input.local, own}, 0, input.division);
}

Placed shardBroadcast(Sharder &sharder, BroadcastOp op) {
  Placed input = sharder.placed(op.getInput());
  SizeList sizes = sharder.requestedSizes(op, op.getSizes());
  int axis = input.axis + rankOf(op.getResult()) - rankOf(input.local);
  sharder.requireSame(
      input.division,
      sharder.make<ShardFitOp>(sharder.sizesType(), {input.division, sharder.count(sizes[axis])}));
  sizes[axis] = Size(sharder.dim(input.local, input.axis), 0);
  return sharder.apply(op, {input.local, sharder.shape(sizes)}, axis, input.division);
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
Placed shardValues(Sharder &sharder, ValuesOp op) {
  Placed input = sharder.split(op.getInput(), 0);
  Value stored = divideEntries(sharder, input);
  Placed values = sharder.apply(op, input.local, 0, sharder.divide(sharder.totalOf(stored)));
  values.local = redivide(sharder, values.local, stored, values.division);
  return values;
}

Placed shardWithValues(Sharder &sharder, WithValuesOp op) {
  Placed like = sharder.split(op.getLike(), 0);
  Placed values = sharder.split(op.getValues(), 0);
  Value own = redivide(sharder, values.local, values.division, divideEntries(sharder, like));
  return sharder.apply(op, {like.local, own}, 0, like.division);
}

struct Lookup {
  Halo halo;
  Value needed, positions;
};

Lookup lookUp(Sharder &sharder, Value index, Value division) {
  Operation *plan = sharder.build<ShardDistinctOp>(
      {sharder.sizesType(), sharder.tensorType(rankOf(index), sharder.getI64Type())},
      {index, division});
  return {sharder.haloOf(plan->getResult(0), division), plan->getResult(0), plan->getResult(1)};
}

/// Each rank takes its share of the index, and fetches the rows that it names.
Placed shardGather(Sharder &sharder, GatherOp op) {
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
  Lookup lookup = lookUp(sharder, index.local, input.division);
  return sharder.apply(op, {sharder.fetch(lookup.halo, input), lookup.positions}, axis,
                       index.division);
}

template <class Op>
Placed shardScatter(Sharder &sharder, Op op) {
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
    Lookup lookup = lookUp(sharder, index.local, input.division);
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

void addStructureShardRules() {
  Sharder::addRule<ToDenseOp, FromDenseOp, ConvertOp, PatternOp, FullLikeOp, StopGradientOp,
                   PruneOp>(shardLocally);
  Sharder::addRule<SliceOp>(shardSlice);
  Sharder::addRule<TopKOp>(shardTopK);
  Sharder::addRule<SoftmaxOp, LogSoftmaxOp>(shardSoftmax);
  Sharder::addRule<ConcatOp>(shardConcat);
  Sharder::addRule<TransposeOp>(shardTranspose);
  Sharder::addRule<ReshapeOp>(shardReshape);
  Sharder::addRule<BroadcastOp>(shardBroadcast);
  Sharder::addRule<ValuesOp>(shardValues);
  Sharder::addRule<WithValuesOp>(shardWithValues);
  Sharder::addRule<GatherOp>(shardGather);
  Sharder::addRule<GatherGradOp, ScatterAddOp>(
      [](Sharder &sharder, auto op) { return shardScatter(sharder, op); });
  Sharder::addRule<tensor::CastOp>([](Sharder &sharder, tensor::CastOp op) {
    Placed input = sharder.placed(op.getSource());
    input.local = sharder.make<ToDenseOp>(localType(op.getType(), input.axis), input.local);
    return input;
  });
  Sharder::addRule<NnzOp>([](Sharder &sharder, NnzOp op) {
    return Placed{sharder.totalOf(divideEntries(sharder, sharder.placed(op.getInput())))};
  });
  Sharder::addRule<ShapeOp>([](Sharder &sharder, ShapeOp op) {
    Value sizes = sharder.shape(sharder.wholeSizes(sharder.placed(op.getInput())));
    return Placed{sharder.make<ToDenseOp>(op.getType(), sizes)};
  });
  Sharder::addRule<DimOp>([](Sharder &sharder, DimOp op) {
    SizeList sizes = sharder.wholeSizes(sharder.placed(op.getInput()));
    return Placed{sharder.count(sizes[resolveAxis(op.getAxis(), rankOf(op.getInput()))])};
  });
  Sharder::addRule<tensor::DimOp>([](Sharder &sharder, tensor::DimOp op) {
    Value sizes = sharder.shape(sharder.wholeSizes(sharder.placed(op.getSource())));
    return Placed{sharder.unbox(sizes, op.getType(), sharder.whole(op.getIndex()))};
  });
}

} // namespace sparse_mlir::compiler
