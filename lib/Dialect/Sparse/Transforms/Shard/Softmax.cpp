#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// See `Broadcasting::rewriteMask` for why it leaves out the empty columns.
Placed shard(Sharder &sharder, OneOf<SoftmaxOp, LogSoftmaxOp> auto op) {
  Placed input = sharder.placed(op->getOperand(0));
  requireOtherAxis(softmaxAxis(op), input);
  if (!isSparse(input.local.getType()) || describe(input.local).sparseRank() != 2 || input.axis > 0)
    return shardLocally(sharder, op);
  Value matrix = sharder.byPlaces(input);
  Value scores = sharder.relabel(matrix, sharder.compact(matrix).pattern);
  Value weights = sharder.copy(op, scores.getType(), scores);
  return sharder.fromPlaces(input, sharder.storedValues(weights), op->getResultTypes()[0]);
}

/// The mean of the ranks' `means`, each of which is over so many `rows`, out of `total`.
Placed weightedMean(Sharder &sharder, Value means, Value rows, Value total) {
  Type element = elementOf(means.getType());
  Type wide = elementType(means.getContext(), accumulatorOf(describe(means).dtype));
  Value mean = sharder.convert(means, wide);
  Value weight = sharder.map<DivideOp>({sharder.convert(rows, wide), sharder.convert(total, wide)});
  // A rank without rows has no mean. If no rank has any, the weight is NaN, as the result must be.
  Value zero = sharder.constant(0.0, wide);
  Value isEmpty = sharder.map<CompareOp>({weight, zero}, sharder.getI1Type());
  Value term = sharder.map<SelectOp>({isEmpty, zero, sharder.map<MultiplyOp>({mean, weight})});
  return {sharder.convert(sharder.sumOverRanks(term), element)};
}

Placed shard(Sharder &sharder, CrossEntropyOp op) {
  Placed logits = sharder.split(op.getLogits(), 0);
  Placed labels = sharder.split(op.getLabels(), 0, logits.division);
  Value classes = sharder.dim(logits.local, 1);
  if (!op.getIgnoreIndex()) {
    labels.local = sharder.check(labels, "label", classes);
    return weightedMean(sharder, sharder.copy(op, op.getType(), {logits.local, labels.local}),
                        sharder.dim(logits.local, 0), sharder.totalOf(logits.division));
  }
  Type i64 = sharder.getI64Type();
  Value given = sharder.convert(labels.local, i64);
  Value ignored = sharder.constant(op.getIgnoreIndexAttr(), i64);
  Value isKept = sharder.map<CompareOp>({given, ignored}, sharder.getI1Type(),
                                        sharder.text("predicate", "ne"));
  labels.local = sharder.map<SelectOp>({isKept, given, sharder.count(0)});
  Value checked = sharder.map<SelectOp>({isKept, sharder.check(labels, "label", classes), ignored});
  Value rows = sharder.make<SumOp>(sharder.countType(), isKept);
  return weightedMean(sharder, sharder.copy(op, op.getType(), {logits.local, checked}), rows,
                      sharder.sumOverRanks(rows));
}

Placed shard(Sharder &sharder, BinaryCrossEntropyOp op) {
  Placed first = sharder.placed(op.getLogits());
  first = first.isSplit() ? first : sharder.placed(op.getTargets());
  auto operands = llvm::map_to_vector(op->getOperands(), [&](Value operand) {
    return sharder.split(operand, first.axis, first.division).local;
  });
  return weightedMean(sharder, sharder.copy(op, op.getType(), operands),
                      sharder.lengthOf(first.division), sharder.totalOf(first.division));
}

} // namespace

SPARSE_SHARD_RULES(SoftmaxOps)

} // namespace sparse_mlir::compiler::sparse
