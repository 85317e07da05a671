#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

ValueType infer(ShapeOp op) { return tensorOf(DType::I64, {rankOf(op.getInput())}); }

ValueType infer(DimOp op) {
  resolveAxis(op.getAxis(), rankOf(op.getInput()));
  return tensorOf(DType::I64, {});
}

ValueType infer(TransposeOp op) {
  ValueType input = describe(op.getInput());
  ValueType result = input;
  result.shape = {};
  for (int64_t axis : permutationOf(op))
    result.shape.append(input.shape[static_cast<int>(axis)]);
  return result;
}

void requireAsManyElements(const Shape &from, const Shape &to, const char *what) {
  if (!llvm::is_contained(from, kAnySize) && !llvm::is_contained(to, kAnySize) &&
      from.elements() != to.elements())
    fail("cannot reshape ", what, from, " (", from.elements(), " elements) to ", to, " (",
         to.elements(), ")");
}

ValueType infer(ReshapeOp op) {
  ValueType input = describe(op.getInput());
  ValueType result = neededResult(op);
  if (!op.getSizes().empty() || llvm::count(result.shape, kAnySize) > 1)
    requireSizes(op, op.getSizes());
  if (!result.isSparse() || !input.isSparse()) {
    requireAsManyElements(input.shape, result.shape, "");
    return tensorOf(input.dtype, result.shape);
  }
  requireAsManyElements(sparseShape(input), sparseShape(result), "the sparse dimensions ");
  requireAsManyElements(denseShape(input), denseShape(result), "the dense dimensions ");
  return {result.layout, input.dtype, result.shape, result.denseDims};
}

ValueType infer(BroadcastOp op) {
  requireSizes(op, op.getSizes());
  ValueType type = describe(op.getInput());
  type.shape = broadcastStatic(type.shape, neededResult(op).shape);
  return type;
}

ValueType infer(EyeOp op) {
  ValueType result = neededResult(op);
  requireRank(op.getResult(), 2, "a result");
  if (result.denseDims > 0)
    fail("cannot make a hybrid; drop dense_dims");
  // One size serves a square matrix.
  if (op.getSizes().size() != 1 || !isCount(op.getSizes()[0].getType()) ||
      result.shape != Shape{kAnySize, kAnySize})
    requireSizes(op, op.getSizes());
  return result;
}

ValueType infer(IotaOp op) {
  resolveAxis(op.getAxis(), neededResult(op).shape.rank());
  requireSizes(op, op.getSizes());
  return neededResult(op);
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, ShapeOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Shape.cpp.inc"
