// The ops that put the same values at other coordinates.
#include "Picking.h"

namespace sparse_mlir::compiler {
namespace {

Value fullPattern(Splitter &splitter, Value shape, int rank) {
  return splitter.make<PlanFullOp>(splitter.patternType(rank), shape);
}

/// `requested` with its -1, if it has one, worked out from `present`.
SizeList inferSizes(Splitter &splitter, ArrayRef<Size> present, ArrayRef<Size> requested) {
  Value shape = splitter.shape(present);
  return GraphBuilder::elementsOf(
      splitter.make<InferSizesOp>(shape.getType(), {shape, splitter.shape(requested)}),
      static_cast<int>(requested.size()));
}

Parts splitReshape(Splitter &splitter, ReshapeOp op) {
  Parts input = splitter.parts(op.getInput());
  SizeList sizes = splitter.requestedSizes(op, op.getSizes());
  if (isDense(op.getType()))
    return splitter.reshape(splitter.toDense(input), sizes);
  int denseDims = describe(op.getResult()).denseDims;
  Value pattern = reshapePattern(
      splitter, input.pattern,
      inferSizes(splitter, splitter.sizesOf(input.pattern), ArrayRef(sizes).drop_back(denseDims)));
  if (denseDims + input.denseDims() == 0)
    return {pattern, input.values};
  SizeList block =
      inferSizes(splitter, splitter.denseSizesOf(input), ArrayRef(sizes).take_back(denseDims));
  return {pattern, splitter.reshape(input.values, blocksOf(splitter, pattern, block))};
}

Parts splitBroadcast(Splitter &splitter, BroadcastOp op) {
  Parts input = splitter.parts(op.getInput());
  SizeList sizes = splitter.requestedSizes(op, op.getSizes());
  if (isDense(op.getType()))
    return splitter.broadcast(splitter.toDense(input), sizes);
  ArrayRef<Size> block = ArrayRef(sizes).take_back(input.denseDims());
  Value shape = splitter.shape(ArrayRef(sizes).drop_back(input.denseDims()));
  Planned copies = planPicks<PlanBroadcastOp>(splitter, describe(op.getResult()).sparseRank(),
                                              {input.pattern, shape});
  return pick(splitter, copies,
              splitter.broadcast(input.values, blocksOf(splitter, input.pattern, block)));
}

Value diagonalShape(Splitter &splitter, Value shape, int64_t offset, bool isInverse = false) {
  return splitter.make<DiagonalShapeOp>(
      shape.getType(), shape,
      {splitter.integer("offset", offset), splitter.flag("inverse", isInverse)});
}

Value embed(Splitter &splitter, Value vectors, Value shape, int64_t offset) {
  return splitter.make<PlanEmbedOp>(splitter.patternType(rankOf(vectors) + 1), {vectors, shape},
                                    splitter.integer("offset", offset));
}

/// A whole diagonal of a batch of matrices of `sizes`: on its own, and among the matrices.
std::pair<Value, Value> wholeDiagonal(Splitter &splitter, ArrayRef<Size> sizes, int64_t offset) {
  Value shape = splitter.shape(sizes);
  Value vectors = fullPattern(splitter, diagonalShape(splitter, shape, offset),
                              static_cast<int>(sizes.size()) - 1);
  return {vectors, embed(splitter, vectors, shape, offset)};
}

Parts splitDiagonal(Splitter &splitter, DiagonalOp op) {
  Parts input = splitter.parts(op.getInput());
  int rank = entryRankOf(op);
  int64_t offset = op.getOffset();
  if (rankOf(op.getResult()) > input.rank()) {
    input = asSparse(splitter, input, rank);
    Value shape = diagonalShape(splitter, splitter.shapeOf(input.pattern), offset, true);
    return {embed(splitter, input.pattern, shape, offset), input.values};
  }
  if (input.isSparse())
    return pick(splitter,
                planPicks<PlanDiagonalOp>(splitter, rank - 1, input.pattern,
                                          splitter.integer("offset", offset)),
                input.values);
  SizeList sizes = splitter.sizesOf(input);
  auto [vectors, matrices] = wholeDiagonal(splitter, ArrayRef(sizes).take_front(rank), offset);
  return {vectors, splitter.readAt(matrices, input.values)};
}

Parts splitEye(Splitter &splitter, EyeOp op) {
  Value pattern = wholeDiagonal(splitter, splitter.requestedSizes(op, op.getSizes()), 0).second;
  Value one = splitter.constant(1.0, elementOf(eraseSizes(op.getType())));
  return {pattern, splitter.broadcast(one, splitter.entriesOf(pattern))};
}

} // namespace

Parts asSparse(Splitter &splitter, const Parts &parts, int sparseRank) {
  if (parts.isSparse())
    return parts;
  SizeList all = splitter.sizesOf(parts);
  ArrayRef<Size> sizes = all;
  Value pattern = fullPattern(splitter, splitter.shape(sizes.take_front(sparseRank)), sparseRank);
  return {pattern, splitter.reshape(parts.values,
                                    blocksOf(splitter, pattern, sizes.drop_front(sparseRank)))};
}

void addShapeRules() {
  Splitter::addRule<ReshapeOp>(splitReshape);
  Splitter::addRule<BroadcastOp>(splitBroadcast);
  Splitter::addRule<DiagonalOp>(splitDiagonal);
  Splitter::addRule<EyeOp>(splitEye);
}

} // namespace sparse_mlir::compiler
