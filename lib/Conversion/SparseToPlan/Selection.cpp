#include "Picking.h"

namespace sparse_mlir::compiler {
namespace {

Parts split(Splitter &splitter, sparse::SliceOp op) {
  Parts input = splitter.parts(op.getInput());
  int axis = resolveAxis(op.getAxis(), input.rank());
  SmallVector<Value> bounds = {splitter.count(splitter.sizesOf(input)[axis])};
  SmallVector<OpFoldResult> written = writtenOperands(op);
  for (OpFoldResult bound : llvm::drop_begin(written))
    bounds.push_back(isa<Value>(bound)
                         ? splitter.dense(cast<Value>(bound))
                         : splitter.constant(cast<Attribute>(bound), splitter.getI64Type()));
  NamedAttribute step = splitter.integer("step", op.getStep());
  Value range = splitter.make<SliceRangeOp>(splitter.tensorType(1, bounds[0]), bounds, step);
  if (isSparseAxis(input, axis))
    return pick(splitter,
                planPicks<SlicePatternOp>(splitter, input.sparseRank(), {input.pattern, range},
                                          {splitter.integer("axis", axis), step}),
                input.values);
  return {input.pattern,
          splitter.make<ReadRangeOp>(input.values.getType(), {input.values, range},
                                     {splitter.integer("axis", valuesAxis(input, axis)), step})};
}

Value join(Splitter &splitter, SmallVector<Value> parts, int axis) {
  if (parts.size() == 1)
    return parts[0];
  auto sizes = llvm::map_to_vector(
      parts, [&](Value part) { return splitter.count(splitter.sizesOf(part)[axis]); });
  parts.insert(parts.begin(), splitter.make<AddSizesOp>(sizes[0].getType(), sizes));
  return splitter.make<JoinOp>(parts.back().getType(), parts, splitter.integer("axis", axis));
}

Parts split(Splitter &splitter, sparse::ConcatOp op) {
  auto parts = llvm::map_to_vector(op.getInputs(), [&](Value x) { return splitter.parts(x); });
  auto joinEach = [&](int axis, auto tensorOf) {
    return join(splitter, llvm::map_to_vector(parts, tensorOf), axis);
  };
  int axis = resolveAxis(op.getAxis(), parts[0].rank());
  if (isDense(op.getType()))
    return joinEach(axis, [&](const Parts &part) { return splitter.toDense(part); });
  if (!isSparseAxis(parts[0], axis)) {
    Value all = parts[0].pattern;
    for (const Parts &part : llvm::drop_begin(parts))
      all = splitter.make<UnionOp>(all.getType(), {all, part.pattern});
    return {all, joinEach(valuesAxis(parts[0], axis), [&](const Parts &part) {
              return splitter.readAt(part, all, part.denseDims());
            })};
  }
  auto patterns = llvm::map_to_vector(parts, [](const Parts &part) { return part.pattern; });
  Planned joined = planPicks<ConcatPatternOp>(splitter, parts[0].sparseRank(), patterns,
                                              splitter.integer("axis", axis));
  SizeList block = splitter.denseSizesOf(parts[0]);
  return pick(splitter, joined, joinEach(0, [&](const Parts &part) {
                return splitter.checkShape(part.values, blocksOf(splitter, part.pattern, block),
                                           "an operand's values");
              }));
}

Value fullPattern(Splitter &splitter, Value shape, int rank) {
  return splitter.make<FullOp>(splitter.patternType(rank), shape);
}

/// A sparse value as it is, and a tensor with every position of `sparseRank` dimensions stored.
Parts asSparse(Splitter &splitter, const Parts &parts, int sparseRank) {
  if (parts.isSparse())
    return parts;
  SizeList all = splitter.sizesOf(parts);
  ArrayRef<Size> sizes = all;
  Value pattern = fullPattern(splitter, splitter.shape(sizes.take_front(sparseRank)), sparseRank);
  return {pattern, splitter.reshape(parts.values,
                                    blocksOf(splitter, pattern, sizes.drop_front(sparseRank)))};
}

Value diagonalShape(Splitter &splitter, Value shape, int64_t offset, bool isInverse = false) {
  return splitter.make<DiagonalShapeOp>(
      shape.getType(), shape,
      {splitter.integer("offset", offset), splitter.flag("inverse", isInverse)});
}

Value embed(Splitter &splitter, Value vectors, Value shape, int64_t offset) {
  return splitter.make<EmbedOp>(splitter.patternType(rankOf(vectors) + 1), {vectors, shape},
                                splitter.integer("offset", offset));
}

Parts split(Splitter &splitter, sparse::DiagonalOp op) {
  Parts input = splitter.parts(op.getInput());
  int rank = sparse::entryRankOf(op);
  int64_t offset = op.getOffset();
  if (rankOf(op.getResult()) > input.rank()) {
    input = asSparse(splitter, input, rank);
    Value shape = diagonalShape(splitter, splitter.shapeOf(input.pattern), offset, true);
    return {embed(splitter, input.pattern, shape, offset), input.values};
  }
  if (input.isSparse())
    return pick(splitter,
                planPicks<DiagonalOp>(splitter, rank - 1, input.pattern,
                                      splitter.integer("offset", offset)),
                input.values);
  SizeList sizes = splitter.sizesOf(input);
  auto [vectors, matrices] = wholeDiagonal(splitter, ArrayRef(sizes).take_front(rank), offset);
  return {vectors, splitter.readAt(matrices, input.values)};
}

/// Keeps the entries that `Plan` chooses by their values, or if they are complex by their moduli.
template <class Plan>
Parts keepChosen(Splitter &splitter, Operation *op, GraphBuilder::Attributes attributes) {
  Parts input = asSparse(splitter, splitter.parts(op->getOperand(0)), sparse::entryRankOf(op));
  Value scores = input.values;
  if (auto complex = dyn_cast<ComplexType>(input.element()))
    scores = splitter.map<AbsOp>(scores, complex.getElementType());
  return pick(splitter,
              planPicks<Plan>(splitter, input.sparseRank(), {input.pattern, scores}, attributes),
              input.values);
}

Parts split(Splitter &splitter, sparse::PruneOp op) {
  return keepChosen<PruneOp>(splitter, op,
                             {{"threshold", splitter.getF64FloatAttr(op.getThreshold())}});
}

Parts split(Splitter &splitter, sparse::TopKOp op) {
  return keepChosen<TopKOp>(splitter, op,
                            {splitter.integer("k", op.getK()),
                             splitter.integer("axis", rankedAxisOf(op)),
                             splitter.flag("magnitude", op.getMagnitude())});
}

Splitter::Results split(Splitter &splitter, sparse::SortOp op) {
  int rank = rankOf(op.getInput());
  SmallVector<int64_t> swap = swapping(rank, resolveAxis(op.getAxis(), rank), rank - 1);
  Value lines = splitter.transpose(splitter.dense(op.getInput()), swap);
  Value positions =
      splitter.make<ArgsortOp>(splitter.tensorType(rank, splitter.getI64Type()), lines,
                               splitter.flag("descending", op.getDescending()));
  Value sorted = splitter.make<PermuteOp>(lines.getType(), {lines, positions});
  return {splitter.transpose(sorted, swap), splitter.transpose(positions, swap)};
}

Splitter::Results split(Splitter &splitter, sparse::UniqueOp op) {
  Value input = splitter.dense(op.getInput());
  Operation *unique = splitter.build<UniqueOp>(
      {input.getType(), splitter.tensorType(1, splitter.getI64Type())}, input);
  return {unique->getResult(0), unique->getResult(1)};
}

} // namespace

std::pair<Value, Value> wholeDiagonal(Splitter &splitter, ArrayRef<Size> sizes, int64_t offset) {
  Value shape = splitter.shape(sizes);
  Value vectors = fullPattern(splitter, diagonalShape(splitter, shape, offset),
                              static_cast<int>(sizes.size()) - 1);
  return {vectors, embed(splitter, vectors, shape, offset)};
}

SPARSE_SPLIT_RULES(sparse::SelectionOps)

} // namespace sparse_mlir::compiler
