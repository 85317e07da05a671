#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// The op reduces other axes than the split one.
Placed reduceLocally(Sharder &sharder, Operation *op, ArrayRef<bool> reduced) {
  Placed input = sharder.placed(op->getOperand(0));
  int64_t gone = op->hasAttr("keep_dims") ? 0 : llvm::count(reduced.take_front(input.axis), true);
  return sharder.apply(op, input.local, input.axis - static_cast<int>(gone), input.division);
}

/// Sums over the axes of `op`, the split one among them, in `element`.
Placed sumAcross(Sharder &sharder, Operation *op, const Placed &input, Type element) {
  auto sum = [&](Value values) {
    return sharder.make<SumOp>(sharder.tensorType(rankOf(op->getResult(0)), element), values,
                               op->getAttrDictionary().getValue());
  };
  ValueType type = describe(input.local);
  if (!type.isSparse() || type.sparseRank() != 2 || input.axis != 0 || reducedAxes(op)[1])
    return {sharder.sumOverRanks(sum(input.local))};
  // A matrix's column sums are as many as its rows may be, so they are split too.
  Value matrix = sharder.byPlaces(input);
  auto [columns, pattern] = sharder.compact(matrix);
  int axis = op->hasAttr("keep_dims") ? 1 : 0;
  SmallVector<int64_t> swap = swapping(rankOf(op->getResult(0)), 0, axis);
  Placed sums =
      sharder.deliver(sharder.haloOf(columns, sharder.divide(sharder.dim(input.local, 1))),
                      sharder.permute(sum(sharder.relabel(matrix, pattern)), swap));
  return {sharder.permute(sums.local, swap), axis, sums.division};
}

/// At least 1 for a sparse operand.
Value countTerms(Sharder &sharder, Operation *op, const Placed &input) {
  if (isSparse(input.local.getType())) {
    Value one = sharder.count(1);
    Value ones = sharder.broadcast(one, sharder.sizesOf(sharder.storedValues(input.local)));
    Placed flags = {sharder.withValues(input.local, ones, Layout::Coo), input.axis, input.division};
    return sharder.map<MaximumOp>({sumAcross(sharder, op, flags, sharder.getI64Type()).local, one});
  }
  SizeList gone;
  for (auto [size, isReduced] : llvm::zip(sharder.wholeSizes(input), reducedAxes(op)))
    if (isReduced)
      gone.push_back(size);
  return sharder.make<CountElementsOp>(sharder.countType(), sharder.shape(gone));
}

Placed addAcross(Sharder &sharder, Operation *op, const Placed &input) {
  DType dtype = describe(op->getResult(0)).dtype;
  Type wide = elementType(op->getContext(), accumulatorOf(dtype));
  Placed result = sumAcross(sharder, op, input, wide);
  if (isa<MeanOp>(op)) {
    Type divided = isInteger(dtype) ? sharder.getI64Type() : wide;
    result.local =
        sharder.map<DivideOp>({sharder.convert(result.local, divided),
                               sharder.convert(countTerms(sharder, op, input), divided)});
  }
  result.local =
      sharder.make<CastOp>(localType(op->getResultTypes()[0], result.axis), result.local);
  return result;
}

Value extremeAcross(Sharder &sharder, Operation *op, const Placed &input, ArrayRef<bool> reduced) {
  SizeList kept = sharder.sizesOf(input.local);
  SizeList left;
  for (auto [size, isReduced] : llvm::zip(kept, reduced)) {
    size = isReduced ? Size(1) : size;
    if (!isReduced || op->hasAttr("keep_dims"))
      left.push_back(size);
  }
  Value extreme = sharder.make<ShardExtremeOp>(
      eraseSizes(input.local.getType()), {input.local, sharder.shape(kept)},
      sharder.text("reduce", op->getName().stripDialect()));
  return sharder.make<ToDenseOp>(op->getResultTypes()[0], sharder.reshape(extreme, left));
}

/// A column that compares each rank's number with this rank's, for tensors of `rank` after it.
Value compareRanks(Sharder &sharder, StringRef predicate, int rank) {
  Value division = sharder.locate(sharder.count(1));
  Value numbers = sharder.make<IotaOp>(sharder.sizesType(), sharder.totalOf(division));
  return sharder.pad(sharder.map<CompareOp>({numbers, sharder.firstOf(division)},
                                            sharder.getI1Type(),
                                            sharder.text("predicate", predicate)),
                     0, rank);
}

/// `values` where `isChosen`, and else 0.
Value masked(Sharder &sharder, Value isChosen, Value values) {
  return sharder.map<SelectOp>(
      {isChosen, values, sharder.constant(0.0, elementOf(values.getType()))});
}

/// The `local` tensors of all ranks, which have one shape, along a new first axis.
Value stackOverRanks(Sharder &sharder, Value local) {
  return sharder.sumOverRanks(masked(sharder, compareRanks(sharder, "eq", rankOf(local)), local));
}

/// For an op whose result is the same op of the ranks' results, as the norm of norms is.
Value reduceTwice(Sharder &sharder, Operation *op, const Placed &input) {
  Type type = op->getResultTypes()[0];
  Value results = stackOverRanks(sharder, sharder.copy(op, type, input.local));
  return sharder.build(op->getName().getStringRef(), type, results, sharder.integers("axes", 0))
      ->getResult(0);
}

Placed shardReduction(Sharder &sharder, Operation *op) {
  Placed input = sharder.placed(op->getOperand(0));
  SmallVector<bool> reduced = reducedAxes(op);
  if (!reduced[input.axis])
    return reduceLocally(sharder, op, reduced);
  if (!isDense(op->getResultTypes()[0]))
    refuse("it reduces the split axis to a sparse result");
  if (isa<SumOp, MeanOp>(op))
    return addAcross(sharder, op, input);
  if (!isa<MaxOp, MinOp>(op))
    return {reduceTwice(sharder, op, input)};
  if (!isDense(input.local.getType()))
    refuse("it reduces the split axis of a sparse value; reduce its values instead");
  return {extremeAcross(sharder, op, input, reduced)};
}

Placed shard(Sharder &sharder, OpWith<Reducing> auto op) { return shardReduction(sharder, op); }

/// Along the split axis, the rows are put in the user's order, and each rank starts from the sum of
/// the ranks before it.
Placed shard(Sharder &sharder, CumsumOp op) {
  Placed input = sharder.placed(op.getInput());
  int rank = rankOf(input.local);
  if (resolveAxis(op.getAxis(), rank) != input.axis)
    return shardLocally(sharder, op);
  auto route = sharder.route(sharder.rowsOf(input.division), input.division, true);
  SmallVector<int64_t> swap = swapping(rank, 0, input.axis);
  Value terms = sharder.permute(sharder.move(route, sharder.permute(input.local, swap)), swap);
  Type wide = sharder.tensorType(
      rank, elementType(op.getContext(), accumulatorOf(describe(op.getResult()).dtype)));
  Value own = sharder.make<SumOp>(
      wide, terms, {sharder.integers("axes", input.axis), sharder.flag("keep_dims")});
  Value earlier = masked(sharder, compareRanks(sharder, "lt", rank),
                         sharder.vary(stackOverRanks(sharder, own)));
  Value start = sharder.make<SumOp>(wide, earlier, sharder.integers("axes", 0));
  Value sums = sharder.map<AddOp>({sharder.copy(op, wide, terms), start});
  sums = sharder.permute(sharder.moveBack(route, sharder.permute(sums, swap)), swap);
  return {sharder.make<CastOp>(localType(op.getType(), input.axis), sums), input.axis,
          input.division};
}

Placed shard(Sharder &sharder, ArgmaxOp op) {
  int rank = rankOf(op.getInput());
  SmallVector<bool> reduced(rank, !op.getAxis());
  reduced[resolveAxis(axisOf(op, 0), rank)] = true;
  if (reduced[sharder.placed(op.getInput()).axis])
    refuse("it works along the split axis");
  return reduceLocally(sharder, op, reduced);
}

} // namespace

SPARSE_SHARD_RULES(ReductionOps)

} // namespace sparse_mlir::compiler::sparse
