#include "Splitter.h"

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

Parts split(Splitter &splitter, sparse::CrossEntropyOp op) {
  Value labels = splitter.dense(op.getLabels());
  if (!isIndexTensor(labels.getType()))
    labels = splitter.convert(labels, splitter.getI32Type());
  return splitter.make<CrossEntropyOp>(op.getType(), {splitter.dense(op.getLogits()), labels});
}

} // namespace

SPARSE_SPLIT_RULES(sparse::SoftmaxOps)

} // namespace sparse_mlir::compiler
