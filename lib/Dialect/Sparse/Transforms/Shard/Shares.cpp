// A rank's share of a replicated value. What is made from sizes is made for that share alone.
#include "Sharder.h"

#include "Dialect/Sparse/Transforms/Sizes.h"
#include "Samples.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// The one operand of an elementwise op that is no scalar, if it has the result's rank.
Value onlyArrayOf(Operation *op) {
  auto arrays = llvm::filter_to_vector(ValueRange(op->getOperands()),
                                       [](Value operand) { return rankOf(operand) > 0; });
  return op->hasTrait<Elementwise>() && arrays.size() == 1 ? arrays[0] : Value();
}

} // namespace

Placed Sharder::split(Value original, int axis) {
  Placed value = placed(original);
  return split(original, axis, value.isSplit() ? value.division : divide(dim(value.local, axis)));
}

Placed Sharder::split(Value original, int axis, Value division) {
  Placed value = placed(original);
  if (value.axis != axis && std::max(value.axis, axis) >= Placed::kSampledRows)
    refuseSampled();
  if (value.isSplit()) {
    if (value.axis != axis)
      refuse("an operand is split along its axis ", value.axis, ", but the work along another");
    requireSame(division, value.division);
    return value;
  }
  if (Operation *op = original.getDefiningOp())
    if (Value share = generate(op, axis, division))
      return {share, axis, division};
  return cut(value.local, axis, division);
}

SizeList Sharder::requestedSizes(Operation *op, ValueRange sizes) {
  SmallVector<Value> given = llvm::map_to_vector(sizes, [&](Value size) { return whole(size); });
  return sizesAskedFor(*this, op, given);
}

Value Sharder::continuedSeed(Value seed, const Share &share, ArrayRef<Size> block) {
  if (rankOf(seed) != 0)
    refuse("its seed already says where to start");
  Value first =
      make<CountElementsOp>(countType(), shape(SizeList{Size(share.division, 1)} + block));
  return make<ConcatOp>(sizesType(), {pad(whole(seed), 1, 0), pad(first, 1, 0), share.order});
}

Value Sharder::generate(Operation *op, int axis, Value division) {
  if (op->getNumResults() != 1)
    return {};
  Type type = localType(op->getResultTypes()[0], axis);
  if (op->hasTrait<Elementwise>()) {
    Value array = onlyArrayOf(op);
    if (!array)
      return {};
    return copy(op, type, llvm::map_to_vector(op->getOperands(), [&](Value operand) {
                  return operand == array ? split(operand, axis, division).local
                                          : vary(whole(operand));
                }));
  }
  bool isRandom = isa<RandomUniformOp, RandomNormalOp>(op);
  bool isFill = isa<BroadcastOp>(op) && rankOf(op->getOperand(0)) == 0;
  if (!isFill && !isa<IotaOp>(op) && !(axis == 0 && (isRandom || isa<EyeOp>(op))))
    return {};

  SizeList sizes = requestedSizes(op, op->getOperands().drop_front(isRandom || isFill ? 1 : 0));
  Value range = make<ShardFitOp>(sizesType(), {division, count(sizes[axis])});
  sizes[axis] = Size(lengthOf(range), 0);
  if (isa<EyeOp>(op))
    return eyeRows(type, range, numbersOf(range), count(sizes[1]));
  if (isFill)
    return copy(op, type, {vary(whole(op->getOperand(0))), shape(sizes)});
  if (isRandom)
    return copy(op, type,
                {continuedSeed(op->getOperand(0), rowsOf(range), ArrayRef(sizes).drop_front()),
                 shape(sizes)});
  int rank = static_cast<int>(sizes.size());
  if (resolveAxis(axisOf(op, 0), rank) != axis)
    return copy(op, type, shape(sizes));
  return make<CastOp>(type, broadcast(pad(numbersOf(range), axis, rank - axis - 1), sizes));
}

} // namespace sparse_mlir::compiler::sparse
