#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

/// What a constructor gives for `count` entries. Its declared type says which dimensions are dense.
template <class Op>
ValueType constructed(Op op, int64_t count) {
  ValueType result = neededResult(op);
  requireShape(describe(op.getValues()).shape, Shape{count} + denseShape(result), "its values");
  requireSizes(op, op.getShape());
  result.dtype = describe(op.getValues()).dtype;
  return result;
}

ValueType infer(FromCooOp op) {
  Shape coords = describe(op.getCoords()).shape;
  requireShape(coords, {neededResult(op).sparseRank(), kAnySize}, "its coordinates");
  return constructed(op, coords[1]);
}

ValueType infer(FromCsrOp op) {
  if (neededResult(op).sparseRank() < 2)
    fail("needs at least 2 sparse dimensions; use sparse.from_coo");
  requireRank(op.getOffsets(), 1, "offsets");
  requireRank(op.getColumns(), 1, "columns");
  return constructed(op, describe(op.getColumns()).shape[0]);
}

ValueType infer(FromRangesOp op) {
  Shape rows = broadcastStatic(describe(op.getStarts()).shape, describe(op.getEnds()).shape);
  int rank = rows.rank() - (op.getSeveral() ? 1 : 0);
  if (rank < 1)
    fail("needs starts and ends with a dimension of rows",
         op.getSeveral() ? " and one of ranges" : "", ", but they have the shape ", rows);
  return {Layout::Csr, DType::I1, rows.slice(0, rank) + Shape{kAnySize}, 0, true};
}

ValueType infer(WindowMaskOp) { return {Layout::Csr, DType::I1, {kAnySize, kAnySize}, 0, true}; }

ValueType infer(FromDenseOp op) { return storedAsChosen(op, describe(op.getInput())); }

ValueType infer(ToDenseOp op) {
  return tensorOf(describe(op.getInput()).dtype, describe(op.getInput()).shape);
}

ValueType infer(ConvertOp op) {
  ValueType type = describe(op.getInput());
  type.layout = type.layout == Layout::Coo && type.sparseRank() > 1 ? Layout::Csr : Layout::Coo;
  return type;
}

ValueType infer(ValuesOp op) {
  ValueType input = describe(op.getInput());
  return tensorOf(input.dtype, Shape{kAnySize} + denseShape(input));
}

ValueType infer(IndicesOp op) {
  return tensorOf(DType::I64, {describe(op.getInput()).sparseRank(), kAnySize});
}

ValueType infer(NnzOp) { return tensorOf(DType::I64, {}); }

ValueType infer(PatternOp op) {
  ValueType input = describe(op.getInput());
  return {input.layout, DType::I1, sparseShape(input), 0, true};
}

ValueType infer(WithValuesOp op) {
  ValueType like = describe(op.getLike());
  ValueType values = describe(op.getValues());
  if (values.shape.rank() == 0)
    fail("needs values of rank 1 or more, one for each entry; use sparse.full_like");
  return {like.layout, values.dtype, sparseShape(like) + values.shape.from(1),
          values.shape.rank() - 1};
}

ValueType infer(FullLikeOp op) {
  SmallVector<OpFoldResult> written = writtenOperands(op);
  if (written.size() != 2 || !isa<Value>(written[0]))
    fail("takes a value or a pattern, then a number or a rank-0 tensor");
  if (op.getValue())
    requireRank(op.getValue(), 0, "a fill value");
  ValueType like = describe(op.getLike());
  DType dtype = (like.isPattern ? neededResult(op) : chosenResult(op).value_or(like)).dtype;
  return {like.layout, dtype, like.shape, like.denseDims};
}

ValueType infer(MaskAsOp op) {
  ValueType input = describe(op.getInput());
  ValueType like = describe(op.getLike());
  requireSameDenseDims(like, input);
  // A dense operand is broadcast to the result's shape.
  Shape shape =
      chosenResult(op).value_or(input.shape.rank() > like.shape.rank() ? input : like).shape;
  if (shape.rank() < like.sparseRank())
    fail("needs a result of rank ", like.sparseRank(), " or more");
  requireShape(shape.slice(0, like.sparseRank()), sparseShape(like),
               "its result's sparse dimensions");
  shape = input.isSparse() ? input.shape : broadcastStatic(input.shape, shape);
  return {like.layout, input.dtype, shape, shape.rank() - like.sparseRank()};
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, StructureOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Structure.cpp.inc"
