#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// See `Broadcasting::rewriteMask` for why it leaves out the empty columns.
Placed shard(Sharder &sharder, OneOf<SoftmaxOp, LogSoftmaxOp> auto op) {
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

/// The ranks' means, weighted by their rows.
Placed shard(Sharder &sharder, CrossEntropyOp op) {
  Placed logits = sharder.split(op.getLogits(), 0);
  Placed labels = sharder.split(op.getLabels(), 0, logits.division);
  labels.local = sharder.check(labels, "label", sharder.dim(logits.local, 1));
  Type wide = elementType(op.getContext(), accumulatorOf(describe(op.getResult()).dtype));
  Value mean = sharder.convert(sharder.copy(op, op.getType(), {logits.local, labels.local}), wide);
  Value rows = sharder.convert(sharder.dim(logits.local, 0), wide);
  Value total = sharder.convert(sharder.totalOf(logits.division), wide);
  Value weight = sharder.map<DivideOp>({rows, total});
  // A rank without rows has no mean. If no rank has any, the weight is NaN, as the result must be.
  Value zero = sharder.constant(0.0, wide);
  Value isEmpty = sharder.map<CompareOp>({weight, zero}, sharder.getI1Type());
  Value term = sharder.map<SelectOp>({isEmpty, zero, sharder.map<MultiplyOp>({mean, weight})});
  return {sharder.convert(sharder.sumOverRanks(term), elementOf(op.getType()))};
}

} // namespace

SPARSE_SHARD_RULES(SoftmaxOps)

} // namespace sparse_mlir::compiler::sparse
