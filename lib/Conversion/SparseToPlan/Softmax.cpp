#include "Splitter.h"

#include <limits>

namespace sparse_mlir::compiler {
namespace {

Parts split(Splitter &splitter, OneOf<sparse::SoftmaxOp, sparse::LogSoftmaxOp> auto op) {
  Parts input = splitter.parts(op->getOperand(0));
  int axis = softmaxAxis(op);
  Type type = input.values.getType();
  constexpr bool isLog = std::same_as<decltype(op), sparse::LogSoftmaxOp>;
  if (!input.isSparse() || axis >= input.sparseRank()) {
    axis -= input.rank() - rankOf(input.values);
    using OfTensor = std::conditional_t<isLog, LogSoftmaxOp, SoftmaxOp>;
    return {input.pattern,
            splitter.make<OfTensor>(type, input.values, splitter.integer("axis", axis))};
  }
  NamedAttribute log = splitter.flag("log", isLog);
  if (axis == input.sparseRank() - 1)
    return {input.pattern, splitter.make<RowSoftmaxOp>(type, {input.pattern, input.values}, log)};
  auto [plan, pattern] =
      splitter.transposePattern(input.pattern, movingLast(input.sparseRank(), axis));
  Value values =
      splitter.make<RowSoftmaxOp>(type, {pattern, splitter.groupSum(plan, input.values)}, log);
  return {input.pattern, splitter.groupSpread(plan, values)};
}

Value widen(Splitter &splitter, Value tensor) {
  return splitter.convert(
      tensor, elementType(splitter.getContext(), accumulatorOf(describe(tensor).dtype)));
}

/// An ignored row becomes one that is certain of class 0, and so has no loss.
Value crossEntropyIgnoring(Splitter &splitter, Value logits, Value labels, int64_t ignored) {
  Type i64 = splitter.getI64Type();
  Type flag = splitter.getI1Type();
  Type real = elementOf(logits.getType());
  SizeList sizes = splitter.sizesOf(logits);
  labels = splitter.convert(splitter.checkShape(labels, sizes[0], "the vector of labels"), i64);
  Value isKept =
      splitter.map<CompareOp>({labels, splitter.constant(splitter.getI64IntegerAttr(ignored), i64)},
                              flag, splitter.text("predicate", "ne"));
  Value zero = splitter.constant(0.0, i64);
  Value classes = splitter.make<IotaOp>(labels.getType(), splitter.shape(sizes[1]));
  Value certain = splitter.map<SelectOp>(
      {splitter.map<CompareOp>({classes, zero}, flag), splitter.constant(0.0, real),
       splitter.constant(-std::numeric_limits<double>::infinity(), real)});
  Value mean = splitter.make<CrossEntropyOp>(
      splitter.tensorType(0, real),
      {splitter.map<SelectOp>({splitter.pad(isKept, 0, 1), logits, certain}),
       splitter.map<SelectOp>({isKept, labels, zero})});
  Value kept = splitter.convert(splitter.reduceTo(splitter.convert(isKept, i64), {}), real);
  Value rows = splitter.convert(splitter.count(sizes[0]), real);
  return splitter.map<MultiplyOp>({mean, splitter.map<DivideOp>({rows, kept})});
}

Parts split(Splitter &splitter, sparse::BinaryCrossEntropyOp op) {
  Value logits = splitter.toDense(splitter.parts(op.getLogits()));
  Value targets = splitter.checkShape(splitter.toDense(splitter.parts(op.getTargets())),
                                      splitter.sizesOf(logits), "the tensor of targets");
  Value terms = splitter.map<LogisticLossOp>({widen(splitter, logits), widen(splitter, targets)});
  Value count = splitter.make<CountElementsOp>(splitter.tensorType(0, splitter.getI64Type()),
                                               splitter.shapeOf(logits));
  Value mean = splitter.map<DivideOp>(
      {splitter.reduceTo(terms, {}), splitter.convert(count, elementOf(terms.getType()))});
  return splitter.convert(mean, resultElement(op));
}

Parts split(Splitter &splitter, sparse::CrossEntropyOp op) {
  Value labels = splitter.dense(op.getLabels());
  if (std::optional<int64_t> ignored = op.getIgnoreIndex()) {
    Value logits = widen(splitter, splitter.dense(op.getLogits()));
    return splitter.convert(crossEntropyIgnoring(splitter, logits, labels, *ignored),
                            resultElement(op));
  }
  if (!isIndexTensor(labels.getType()))
    labels = splitter.convert(labels, splitter.getI32Type());
  return splitter.make<CrossEntropyOp>(op.getType(), {splitter.dense(op.getLogits()), labels});
}

} // namespace

SPARSE_SPLIT_RULES(sparse::SoftmaxOps)

} // namespace sparse_mlir::compiler
