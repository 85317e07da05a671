#include "Inference.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Shape reducedShape(Operation *op, ArrayRef<bool> reduced) {
  Shape shape;
  for (auto [size, isReduced] : llvm::zip(describe(op->getOperand(0)).shape, reduced))
    if (!isReduced || op->hasAttr("keep_dims"))
      shape.append(isReduced ? 1 : size);
  return shape;
}

bool isWidening(DType from, DType to) {
  if (isInteger(from))
    return !isInteger(to) || from == DType::I1 || sizeOf(to) > sizeOf(from);
  return !isInteger(to) && isComplex(to) >= isComplex(from) &&
         sizeOf(realPartOf(to)) >= sizeOf(realPartOf(from)) && sizeOf(to) > sizeOf(from);
}

/// The result's element type if it is wider than the operand's, or else that.
DType widened(Operation *op) {
  ValueType input = describe(op->getOperand(0));
  DType chosen = chosenResult(op).value_or(input).dtype;
  return isWidening(input.dtype, chosen) ? chosen : input.dtype;
}

ValueType inferReduction(Operation *op, Domain domain, Yields yields, bool widens) {
  ValueType input = describe(op->getOperand(0));
  requireDomain(input.dtype, domain);
  SmallVector<bool> reduced = reducedAxes(op);
  auto gone = op->hasAttr("keep_dims")
                  ? 0
                  : llvm::count(ArrayRef(reduced).take_back(input.denseDims), true);
  return {input.layout, widens ? widened(op) : yielded(input.dtype, yields),
          reducedShape(op, reduced), input.denseDims - static_cast<int>(gone)};
}

ValueType infer(CumsumOp op) {
  resolveAxis(op.getAxis(), rankOf(op.getInput()));
  return tensorOf(widened(op), describe(op.getInput()).shape);
}

ValueType infer(ArgmaxOp op) {
  ValueType input = describe(op.getInput());
  requireDomain(input.dtype, Domain::Ordered);
  SmallVector<bool> reduced(input.shape.rank(), !op.getAxis());
  if (op.getAxis())
    reduced[resolveAxis(axisOf(op, 0), input.shape.rank())] = true;
  ValueType result = tensorOf(DType::I64, reducedShape(op, reduced));
  ValueType chosen = chosenResult(op).value_or(result);
  if (!op.getAxis())
    requireShape(chosen.shape, result.shape, "its result, without an axis,");
  return tensorOf(chosen.dtype, result.shape);
}

} // namespace

SPARSE_ADD_FAMILY(SparseDialect, ReductionOps)

} // namespace sparse_mlir::compiler::sparse

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Reduction.cpp.inc"
