#include "sparse-mlir/Dialect/StructureOps.h"

#include "Dialect/Utils/Definitions.h"
#include "LayoutChecks.h"

namespace sparse_mlir::compiler {
namespace {

Shape sparseShape(const ValueType &type) { return type.shape.slice(0, type.sparseRank()); }
Shape denseShape(const ValueType &type) { return type.shape.from(type.sparseRank()); }

/// `values` must be able to be the stored values of `sparse`, `count` of them.
void requireValuesOf(Value values, Value sparse, int64_t count = kAnySize) {
  requireSameElements({values, sparse});
  requireShape(describe(values).shape, Shape{count} + denseShape(describe(sparse)), "its values");
}

void check(FromCooOp op) {
  ValueType result = describe(op.getResult());
  Shape coords = describe(op.getCoords()).shape;
  requireShape(coords, {result.sparseRank(), kAnySize}, "its coordinates");
  requireValuesOf(op.getValues(), op.getResult(), coords[1]);
  requireSizes(op, op.getShape());
}

void check(FromCsrOp op) {
  if (describe(op.getResult()).sparseRank() < 2)
    fail("needs at least 2 sparse dimensions; use sparse.from_coo");
  requireRank(op.getOffsets(), 1, "offsets");
  requireRank(op.getColumns(), 1, "columns");
  requireValuesOf(op.getValues(), op.getResult(), describe(op.getColumns()).shape[0]);
  requireSizes(op, op.getShape());
}

void check(ValuesOp op) { requireValuesOf(op.getResult(), op.getInput()); }

void check(IndicesOp op) {
  requireResult(op, DType::I64, {describe(op.getInput()).sparseRank(), kAnySize});
}

void check(PatternOp op) {
  requireShape(describe(op.getResult()).shape, sparseShape(describe(op.getInput())));
}

void check(WithValuesOp op) {
  requireShape(sparseShape(describe(op.getResult())), sparseShape(describe(op.getLike())),
               "its result's sparse dimensions");
  requireValuesOf(op.getValues(), op.getResult());
}

void check(FullLikeOp op) {
  SmallVector<OpFoldResult> written = writtenOperands(op);
  if (written.size() != 2 || !isa<Value>(written[0]))
    fail("takes a value or a pattern, then a number or a rank-0 tensor");
  if (op.getValue())
    requireRank(op.getValue(), 0, "a fill value");
  ValueType like = describe(op.getLike());
  ValueType result = describe(op.getResult());
  if (result.isSparse() && !like.isSparse())
    fail("has a sparse result, but a dense operand has no pattern to give it");
  requireShape(result.shape, like.shape);
  requireSameDenseDims(like, result);
}

void check(MaskAsOp op) {
  ValueType input = describe(op.getInput());
  ValueType like = describe(op.getLike());
  ValueType result = describe(op.getResult());
  requireSameElements({op.getInput(), op.getResult()});
  requireSameDenseDims(like, result);
  requireSameDenseDims(like, input);
  if (result.shape.rank() < like.sparseRank())
    fail("needs a result of rank ", like.sparseRank(), " or more");
  requireShape(result.shape.slice(0, like.sparseRank()), sparseShape(like),
               "its result's sparse dimensions");
  requireShape(result.shape,
               input.isSparse() ? input.shape : broadcastStatic(input.shape, result.shape));
}

void check(ShapeOp op) { requireResult(op, DType::I64, {rankOf(op.getInput())}); }

void check(DimOp op) { resolveAxis(op.getAxis(), rankOf(op.getInput())); }

void check(TransposeOp op) {
  ValueType input = describe(op.getInput());
  ValueType result = describe(op.getResult());
  if (input.isPattern != result.isPattern || (result.isSparse() && !input.isSparse()))
    fail("cannot turn ", input, " into ", result);
  Shape shape;
  for (int64_t axis : permutationOf(op))
    shape.append(input.shape[static_cast<int>(axis)]);
  requireResult(op, input.dtype, shape);
  requireSameDenseDims(input, result);
}

void requireAsManyElements(const Shape &from, const Shape &to, const char *what) {
  if (!llvm::is_contained(from, kAnySize) && !llvm::is_contained(to, kAnySize) &&
      from.elements() != to.elements())
    fail("cannot reshape ", what, from, " (", from.elements(), " elements) to ", to, " (",
         to.elements(), ")");
}

void check(ReshapeOp op) {
  requireSameElements({op.getInput(), op.getResult()});
  ValueType input = describe(op.getInput());
  ValueType result = describe(op.getResult());
  requireSparseForSparse(input, result);
  if (!op.getSizes().empty() || llvm::count(result.shape, kAnySize) > 1)
    requireSizes(op, op.getSizes());
  if (!result.isSparse())
    return requireAsManyElements(input.shape, result.shape, "");
  requireAsManyElements(sparseShape(input), sparseShape(result), "the sparse dimensions ");
  requireAsManyElements(denseShape(input), denseShape(result), "the dense dimensions ");
}

void check(BroadcastOp op) {
  ValueType input = describe(op.getInput());
  ValueType result = describe(op.getResult());
  requireSizes(op, op.getSizes());
  requireResult(op, input.dtype, broadcastStatic(input.shape, result.shape));
  requireSparseForSparse(input, result);
  requireSparseRank(result, result.shape.rank() - input.denseDims, "its result");
}

void check(EyeOp op) {
  requireRank(op.getResult(), 2, "a result");
  if (describe(op.getResult()).denseDims > 0)
    fail("cannot make a hybrid; drop dense_dims");
  // One size serves a square matrix.
  if (op.getSizes().size() != 1 || !isCount(op.getSizes()[0].getType()) ||
      describe(op.getResult()).shape != Shape{kAnySize, kAnySize})
    requireSizes(op, op.getSizes());
}

void check(IotaOp op) {
  resolveAxis(op.getAxis(), rankOf(op.getResult()));
  requireSizes(op, op.getSizes());
}

} // namespace

template <>
void SparseDialect::addFamily<family::Structure>() {
  addOperations<
#define GET_OP_LIST
#include "sparse-mlir/Dialect/StructureOps.cpp.inc"
      >();
}

} // namespace sparse_mlir::compiler

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/StructureOps.cpp.inc"
