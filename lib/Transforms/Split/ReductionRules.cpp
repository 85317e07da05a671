#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

/// Sizes with the reduced dimensions set to 1, and without them.
struct ReducedSizes {
  ReducedSizes(ArrayRef<Size> sizes, ArrayRef<bool> reduced) {
    for (auto [size, isReduced] : llvm::zip(sizes, reduced)) {
      kept.push_back(isReduced ? Size(1) : size);
      (isReduced ? gone : left).push_back(size);
    }
  }
  const SizeList &result(Operation *op) const { return op->hasAttr("keep_dims") ? kept : left; }

  SizeList kept, left, gone;
};

/// The result broadcasts like `sizes.kept`.
Value reduce(Splitter &splitter, const Parts &input, const ReducedSizes &sizes,
             ArrayRef<bool> reduced, StringRef kind) {
  ArrayRef<Size> kept = sizes.kept;
  size_t leading = llvm::find(reduced, false) - reduced.begin();
  if (!input.isSparse())
    return splitter.reduceTo(input.values, kept.drop_front(leading), kind);
  int sparseRank = input.sparseRank();
  if (kind == "sum" && std::cmp_greater_equal(leading, sparseRank))
    return splitter.reduceTo(input.values, kept.drop_front(leading));
  Value values = splitter.reduceTo(
      input.values, SizeList{splitter.entriesOf(input.pattern)} + kept.drop_front(sparseRank),
      kind);
  return splitter.reduceAt(input.pattern, values, kept.take_front(sparseRank), kind);
}

/// How many elements each sum of a mean holds; at least 1 for a sparse operand.
Value countOf(Splitter &splitter, const Parts &input, const ReducedSizes &sizes,
              ArrayRef<bool> reduced) {
  Value one = splitter.constant(1.0, splitter.getI64Type());
  if (!input.isSparse())
    return splitter.make<CountElementsOp>(one.getType(), splitter.shape(sizes.gone));
  Parts stored(input.pattern, splitter.broadcast(one, splitter.sizesOf(input.values)));
  return splitter.map<MaximumOp>({reduce(splitter, stored, sizes, reduced, "sum"), one});
}

Parts splitReduction(Splitter &splitter, Operation *op) {
  Parts input = splitter.parts(op->getOperand(0));
  SmallVector<bool> reduced = reducedAxes(op);
  ReducedSizes sizes(splitter.sizesOf(input), reduced);
  bool isMean = isa<MeanOp>(op);
  DType dtype = describe(op->getResult(0)).dtype;
  Type wide = elementType(op->getContext(), isMean ? accumulatorOf(dtype) : dtype);
  input.values = splitter.convert(input.values, wide);
  Value result =
      reduce(splitter, input, sizes, reduced, isMean ? "sum" : op->getName().stripDialect());
  if (isMean) {
    // A count need not fit a narrow integer type.
    Type divided = isInteger(dtype) ? splitter.getI64Type() : wide;
    Value count = splitter.convert(countOf(splitter, input, sizes, reduced), divided);
    result = splitter.map<DivideOp>({splitter.convert(result, divided), count});
  }
  result = splitter.convert(result, elementType(op->getContext(), dtype));
  return splitter.reshape(result, sizes.result(op));
}

/// The axes in order, but for `axis`, which comes last.
SmallVector<int64_t> movingLast(int rank, int axis) {
  auto permutation = llvm::to_vector(llvm::seq<int64_t>(rank));
  std::rotate(permutation.begin() + axis, permutation.begin() + axis + 1, permutation.end());
  return permutation;
}

Value argmaxAlong(Splitter &splitter, Parts input, int axis) {
  Type i64 = splitter.getI64Type();
  auto ofTensor = [&](Value tensor, int along) {
    return splitter.make<ArgmaxOp>(splitter.tensorType(rankOf(tensor) - 1, i64), tensor,
                                   splitter.integer("axis", along));
  };
  if (!input.isSparse())
    return ofTensor(input.values, axis);
  int sparseRank = input.sparseRank();
  if (axis >= sparseRank)
    return splitter.densify(input.pattern, ofTensor(input.values, axis - sparseRank + 1));
  if (axis != sparseRank - 1) {
    auto [plan, pattern] = splitter.transposePattern(input.pattern, movingLast(sparseRank, axis));
    input = {pattern, splitter.groupSum(plan, input.values)};
  }
  return splitter.make<ArgmaxAtOp>(splitter.tensorType(input.rank() - 1, i64),
                                   {input.pattern, input.values});
}

Parts splitArgmax(Splitter &splitter, ArgmaxOp op) {
  Parts input = splitter.parts(op.getInput());
  SmallVector<bool> reduced(input.rank(), !op.getAxis());
  int axis = 0;
  if (op.getAxis()) {
    axis = resolveAxis(axisOf(op, 0), input.rank());
    reduced[axis] = true;
  }
  ReducedSizes sizes(splitter.sizesOf(input), reduced);
  if (!op.getAxis() && input.rank() != 1)
    input = splitter.reshape(splitter.toDense(input), Size(-1));
  Value positions = splitter.reshape(argmaxAlong(splitter, input, axis), sizes.result(op));
  return splitter.convert(positions, elementOf(eraseSizes(op.getType())));
}

Parts splitSoftmax(Splitter &splitter, Operation *op) {
  Parts input = splitter.parts(op->getOperand(0));
  int axis = softmaxAxis(op);
  Type type = input.values.getType();
  if (!input.isSparse() || axis >= input.sparseRank()) {
    axis -= input.rank() - rankOf(input.values);
    return {input.pattern, splitter
                               .build(op->getName().getStringRef(), type, input.values,
                                      splitter.integer("axis", axis))
                               ->getResult(0)};
  }
  NamedAttribute log = splitter.flag("log", isa<LogSoftmaxOp>(op));
  if (axis == input.sparseRank() - 1)
    return {input.pattern, splitter.make<RowSoftmaxOp>(type, {input.pattern, input.values}, log)};
  auto [plan, pattern] =
      splitter.transposePattern(input.pattern, movingLast(input.sparseRank(), axis));
  Value values =
      splitter.make<RowSoftmaxOp>(type, {pattern, splitter.groupSum(plan, input.values)}, log);
  return {input.pattern, splitter.groupSpread(plan, values)};
}

Parts splitCrossEntropy(Splitter &splitter, CrossEntropyOp op) {
  Value labels = splitter.dense(op.getLabels());
  if (!isIndexTensor(labels.getType()))
    labels = splitter.convert(labels, splitter.getI32Type());
  return splitter.make<CrossEntropyOp>(op.getType(), {splitter.dense(op.getLogits()), labels});
}

} // namespace

void addReductionRules() {
  Splitter::addRule<SumOp, MeanOp, MaxOp, MinOp>(splitReduction);
  Splitter::addRule<ArgmaxOp>(splitArgmax);
  Splitter::addRule<SoftmaxOp, LogSoftmaxOp>(splitSoftmax);
  Splitter::addRule<CrossEntropyOp>(splitCrossEntropy);
}

} // namespace sparse_mlir::compiler
