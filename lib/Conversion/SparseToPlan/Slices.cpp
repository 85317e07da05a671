#include "Slices.h"

namespace sparse_mlir::compiler {

ReducedSizes::ReducedSizes(ArrayRef<Size> sizes, ArrayRef<bool> reduced) {
  for (auto [size, isReduced] : llvm::zip(sizes, reduced)) {
    kept.push_back(isReduced ? Size(1) : size);
    (isReduced ? gone : left).push_back(size);
  }
}

Slices::Slices(Splitter &splitter, Operation *op)
    : input(splitter.parts(op->getOperand(0))), reduced(reducedAxes(op)),
      sizes(splitter.sizesOf(input), reduced), splitter_(splitter), op_(op) {
  if (!input.isSparse() || (isDense(op->getResultTypes()[0]) && !isa<sparse::ProdOp>(op)))
    return;
  auto axes = llvm::filter_to_vector(llvm::seq<int64_t>(input.sparseRank()),
                                     [&](int64_t axis) { return reduced[axis]; });
  groups_ = axes.empty()
                ? Planned{{}, input.pattern}
                : planGroups<CollapseOp>(splitter, input.pattern, splitter.integers("axes", axes));
}

Value Slices::reduceTensor(Value tensor, ArrayRef<Size> to, StringRef kind) const {
  return splitter_.make<ReduceToOp>(
      splitter_.tensorType(static_cast<int>(to.size()), tensor), {tensor, splitter_.shape(to)},
      {splitter_.text("reduce", kind),
       splitter_.flag("or_zero", kind == "max" && isa<sparse::LogSumExpOp>(op_))});
}

SizeList Slices::reducedBlocks(Value pattern) const {
  return blocksOf(splitter_, pattern, ArrayRef(sizes.kept).take_back(input.denseDims()));
}

Parts Slices::byGroup(Value values) const {
  Value members = splitter_.make<MembersOp>(splitter_.patternType(2), groups_.plan);
  return {members, splitter_.readAt(members, splitter_.pad(values, 1, 0))};
}

Value Slices::reduce(Value values, StringRef kind) const {
  ArrayRef<Size> kept = sizes.kept;
  size_t leading = llvm::find(reduced, false) - reduced.begin();
  if (!input.isSparse() ||
      (!groups_.pattern && kind == "sum" && std::cmp_greater_equal(leading, input.sparseRank())))
    return reduceTensor(values, kept.drop_front(leading), kind);
  values = reduceTensor(values, reducedBlocks(input.pattern), kind);
  if (!groups_.pattern)
    return splitter_.reduceAt(input.pattern, values, kept.take_front(input.sparseRank()), kind);
  if (!groups_.plan)
    return values;
  if (kind == "sum")
    return splitter_.groupSum(groups_.plan, values);
  Parts matrix = byGroup(values);
  values = splitter_.reduceAt(matrix.pattern, matrix.values,
                              {splitter_.entriesOf(groups_.pattern), Size(1)}, kind);
  return splitter_.reshape(values, reducedBlocks(groups_.pattern));
}

Value Slices::multiply(Value values) const {
  for (int axis = input.rank() - 1; axis >= 0; --axis)
    if (reduced[axis] && !isSparseAxis(input, axis))
      values = splitter_.make<ProdOp>(values.getType(), values,
                                      splitter_.integer("axis", valuesAxis(input, axis)));
  if (!groups_.plan)
    return values;
  Parts matrix = byGroup(values);
  return splitter_.make<RowProdOp>(values.getType(), {matrix.pattern, matrix.values});
}

Value Slices::spread(Value reduced) const {
  if (groups_.plan)
    return splitter_.groupSpread(groups_.plan, reduced);
  if (!input.isSparse() || groups_.pattern)
    return reduced;
  return splitter_.readAt(input.pattern, splitter_.pad(reduced, input.rank() - rankOf(reduced), 0));
}

Parts Slices::finish(Value reduced) const {
  ArrayRef<Size> result = sizes.result(op_);
  if (isSparse(op_->getResultTypes()[0])) {
    int sparseRank = describe(op_->getResult(0)).sparseRank();
    Value pattern = sparseRank == input.sparseRank()
                        ? groups_.pattern
                        : reshapePattern(splitter_, groups_.pattern, result.take_front(sparseRank));
    return {pattern, splitter_.reshape(
                         reduced, blocksOf(splitter_, pattern, result.drop_front(sparseRank)))};
  }
  if (groups_.pattern) {
    // A product of no entries is 1.
    Value flags =
        splitter_.broadcast(splitter_.constant(1.0, splitter_.getI1Type()),
                            blocksOf(splitter_, groups_.pattern, ones(input.denseDims())));
    reduced = splitter_.map<SelectOp>({splitter_.densify(groups_.pattern, flags),
                                       splitter_.densify(groups_.pattern, reduced),
                                       splitter_.constant(1.0, elementOf(reduced.getType()))});
  }
  return splitter_.reshape(reduced, result);
}

} // namespace sparse_mlir::compiler
