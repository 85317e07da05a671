// The ops of `plan` that take whole values are split too, once inlining has put them inside a body.
#include "Splitter.h"

namespace sparse_mlir::compiler {
namespace {

/// A constructor: `Plan` sorts `indices`, which list `count` entries, and repeats add up.
template <class Plan>
Parts construct(Splitter &splitter, SmallVector<Value> indices, Size count, Value values,
                ArrayRef<Size> sizes) {
  int sparseRank = static_cast<int>(sizes.size()) - rankOf(values) + 1;
  indices.push_back(splitter.shape(sizes.take_front(sparseRank)));
  Operation *plan = splitter.build<Plan>(
      {GroupingType::get(splitter.getContext()), splitter.patternType(sparseRank)}, indices);
  values =
      splitter.checkShape(values, SizeList{count} + sizes.drop_front(sparseRank), "the values");
  return {plan->getResult(1), splitter.groupSum(plan->getResult(0), values)};
}

Parts split(Splitter &splitter, sparse::FromCooOp op) {
  Value coords = splitter.dense(op.getCoords());
  return construct<FromCooOp>(splitter, {coords}, splitter.sizesOf(coords)[1],
                              splitter.dense(op.getValues()),
                              splitter.requestedSizes(op, op.getShape()));
}

Parts split(Splitter &splitter, sparse::FromCsrOp op) {
  Value columns = splitter.dense(op.getColumns());
  return construct<FromCsrOp>(splitter, {splitter.dense(op.getOffsets()), columns},
                              splitter.sizesOf(columns)[0], splitter.dense(op.getValues()),
                              splitter.requestedSizes(op, op.getShape()));
}

/// `starts` and `ends` are `[..., rows, ranges]` once they are broadcast.
Parts fromRanges(Splitter &splitter, Value starts, Value ends, Size columns) {
  SizeList sizes = splitter.join(splitter.sizesOf(starts), splitter.sizesOf(ends));
  Value shape = splitter.shape(SizeList(ArrayRef(sizes).drop_back()) + columns);
  return {splitter.make<FromRangesOp>(
              splitter.patternType(static_cast<int>(sizes.size())),
              {splitter.broadcast(starts, sizes), splitter.broadcast(ends, sizes), shape}),
          {}};
}

Parts split(Splitter &splitter, sparse::FromRangesOp op) {
  auto bounds = [&](Value given) {
    return splitter.pad(splitter.dense(given), 0, op.getSeveral() ? 0 : 1);
  };
  return fromRanges(splitter, bounds(op.getStarts()), bounds(op.getEnds()),
                    {splitter.dense(op.getColumns()), 0});
}

Parts split(Splitter &splitter, sparse::WindowMaskOp op) {
  // Wider than any pattern, and far from an overflow.
  static constexpr int64_t kUnbounded = int64_t{1} << 62;
  auto reach = [](std::optional<int64_t> given) {
    return std::clamp(given.value_or(kUnbounded), -kUnbounded, kUnbounded);
  };
  Size length(splitter.dense(op.getLength()), 0);
  Type integer = splitter.getI64Type();
  Value rows = splitter.pad(
      splitter.make<IotaOp>(splitter.tensorType(1, integer), splitter.shape(length)), 0, 1);
  auto shifted = [&](int64_t by) {
    return splitter.map<AddOp>({rows, splitter.constant(splitter.getI64IntegerAttr(by), integer)});
  };
  return fromRanges(splitter, shifted(-reach(op.getBefore())), shifted(reach(op.getAfter()) + 1),
                    length);
}

Parts split(Splitter &splitter, sparse::FromDenseOp op) {
  Value dense = splitter.dense(op.getInput());
  Type type = splitter.patternType(describe(op.getResult()).sparseRank());
  Value pattern = splitter.make<NonzerosOp>(type, dense);
  return {pattern, splitter.readAt(pattern, dense)};
}

Parts split(Splitter &splitter, OneOf<sparse::ToDenseOp, sparse::ConvertOp> auto op) {
  return splitter.parts(op.getInput());
}

Parts split(Splitter &splitter, OneOf<sparse::ValuesOp, ValuesOp> auto op) {
  return splitter.dense(op.getInput());
}

Parts split(Splitter &splitter, OneOf<sparse::PatternOp, PatternOp> auto op) {
  return {splitter.parts(op.getInput()).pattern, {}};
}

Parts split(Splitter &splitter, OneOf<sparse::NnzOp, NnzOp> auto op) {
  return splitter.entriesOf(splitter.parts(op.getInput()).pattern).source;
}

Parts split(Splitter &splitter, sparse::IndicesOp op) {
  return splitter.make<IndicesOp>(eraseSizes(op.getType()), splitter.parts(op.getInput()).pattern);
}

Parts split(Splitter &splitter, OneOf<sparse::WithValuesOp, WithValuesOp> auto op) {
  Parts parts(splitter.parts(op->getOperand(0)).pattern, splitter.dense(op.getValues()));
  SizeList sizes = SizeList{splitter.entriesOf(parts.pattern)} + splitter.denseSizesOf(parts);
  return {parts.pattern, splitter.checkShape(parts.values, sizes, "the values")};
}

Parts split(Splitter &splitter, sparse::FullLikeOp op) {
  Parts like = splitter.parts(op.getLike());
  Value value = op.getValue()
                    ? splitter.convert(splitter.dense(op.getValue()), resultElement(op))
                    : splitter.constant(cast<Attribute>(writtenOperands(op)[1]), resultElement(op));
  SizeList sizes = like.isSparse()
                       ? SizeList{splitter.entriesOf(like.pattern)} + splitter.denseSizesOf(like)
                       : splitter.sizesOf(like);
  return {like.pattern, splitter.broadcast(value, sizes)};
}

Parts split(Splitter &splitter, sparse::MaskAsOp op) {
  Parts like = splitter.parts(op.getLike());
  Shape declared = describe(op.getResult()).shape.from(like.sparseRank());
  Value values = splitter.readAt(splitter.parts(op.getInput()), like.pattern, declared.rank());
  if (isSparse(op.getInput().getType()))
    return {like.pattern, values};
  // A dense dimension has its declared size, or else what the operands broadcast to.
  SizeList sizes = splitter.sizesOf(values);
  sizes = splitter.join(ones(declared.rank()), ArrayRef(sizes).take_back(declared.rank()));
  if (like.denseDims() == declared.rank())
    sizes = splitter.join(sizes, splitter.denseSizesOf(like));
  for (auto [size, fixed] : llvm::zip(sizes, declared))
    if (fixed != kAnySize)
      size = fixed;
  return {like.pattern,
          splitter.broadcast(values, SizeList{splitter.entriesOf(like.pattern)} + sizes)};
}

} // namespace

SPARSE_SPLIT_RULES(sparse::StructureOps, ValuesOp, PatternOp, NnzOp, WithValuesOp)

} // namespace sparse_mlir::compiler
