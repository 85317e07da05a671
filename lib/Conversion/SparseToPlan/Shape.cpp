#include "Picking.h"

namespace sparse_mlir::compiler {
namespace {

Parts split(Splitter &splitter, OneOf<sparse::ShapeOp, ShapeOp> auto op) {
  return splitter.shape(splitter.sizesOf(splitter.parts(op.getInput())));
}

Parts split(Splitter &splitter, sparse::DimOp op) {
  SizeList sizes = splitter.sizesOf(splitter.parts(op.getInput()));
  return splitter.count(sizes[resolveAxis(op.getAxis(), rankOf(op.getInput()))]);
}

Parts split(Splitter &splitter, sparse::TransposeOp op) {
  Parts parts = splitter.parts(op.getInput());
  SmallVector<int64_t> permutation = permutationOf(op);
  if (!parts.isSparse())
    return splitter.transpose(parts.values, permutation);
  int sparseRank = parts.sparseRank();
  if (ArrayRef sparse = ArrayRef(permutation).take_front(sparseRank); !llvm::is_sorted(sparse)) {
    auto [plan, pattern] = splitter.transposePattern(parts.pattern, sparse);
    parts = {pattern, parts.values ? splitter.groupSum(plan, parts.values) : Value()};
  }
  SmallVector<int64_t> dense = {0};
  for (int64_t axis : ArrayRef(permutation).drop_front(sparseRank))
    dense.push_back(axis - sparseRank + 1);
  return {parts.pattern, splitter.transpose(parts.values, dense)};
}

/// `requested` with its -1, if it has one, worked out from `present`.
SizeList inferSizes(Splitter &splitter, ArrayRef<Size> present, ArrayRef<Size> requested) {
  Value shape = splitter.shape(present);
  return GraphBuilder::elementsOf(
      splitter.make<InferSizesOp>(shape.getType(), {shape, splitter.shape(requested)}),
      static_cast<int>(requested.size()));
}

Parts split(Splitter &splitter, sparse::ReshapeOp op) {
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

Parts split(Splitter &splitter, sparse::BroadcastOp op) {
  Parts input = splitter.parts(op.getInput());
  SizeList sizes = splitter.requestedSizes(op, op.getSizes());
  if (isDense(op.getType()))
    return splitter.broadcast(splitter.toDense(input), sizes);
  ArrayRef<Size> block = ArrayRef(sizes).take_back(input.denseDims());
  Value shape = splitter.shape(ArrayRef(sizes).drop_back(input.denseDims()));
  Planned copies = planPicks<BroadcastPatternOp>(splitter, describe(op.getResult()).sparseRank(),
                                                 {input.pattern, shape});
  return pick(splitter, copies,
              splitter.broadcast(input.values, blocksOf(splitter, input.pattern, block)));
}

Parts split(Splitter &splitter, sparse::EyeOp op) {
  Value pattern = wholeDiagonal(splitter, splitter.requestedSizes(op, op.getSizes()), 0).second;
  Value one = splitter.constant(1.0, elementOf(eraseSizes(op.getType())));
  return {pattern, splitter.broadcast(one, splitter.entriesOf(pattern))};
}

Parts split(Splitter &splitter, sparse::IotaOp op) {
  SizeList sizes = splitter.requestedSizes(op, op.getSizes());
  int rank = rankOf(op.getResult());
  int axis = resolveAxis(op.getAxis(), rank);
  Value count = splitter.make<IotaOp>(splitter.tensorType(1, splitter.getI64Type()),
                                      splitter.shape(sizes[axis]));
  count = splitter.pad(count, 0, rank - axis - 1);
  return splitter.broadcast(splitter.convert(count, resultElement(op)), sizes);
}

} // namespace

SPARSE_SPLIT_RULES(sparse::ShapeOps, ShapeOp)

} // namespace sparse_mlir::compiler
