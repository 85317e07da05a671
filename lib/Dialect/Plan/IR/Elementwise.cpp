#include "Form.h"

namespace sparse_mlir::compiler::plan {
namespace {

bool isMap(Operation *op, Domain domain, Yields yields) {
  ValueRange numbers = op->getOperands().drop_front(isa<SelectOp>(op) ? 1 : 0);
  DType dtype = describe(numbers[0]).dtype;
  requireSameElements(numbers);
  requireDomain(dtype, domain);
  return Form::has(op->getResult(0), yielded(dtype, yields)) &&
         (!isa<SelectOp>(op) || Form::has(op->getOperand(0), DType::I1));
}

Extents joined(Operation *op, SizeSource &s) {
  Extents extents;
  for (Value operand : op->getOperands())
    extents = join(extents, s.of(operand));
  return extents;
}

std::optional<SizeCondition> mustBroadcast(Operation *op, SizeSource &s) {
  if (op->getNumOperands() == 1)
    return std::nullopt;
  return SizeCondition{"elementwise",
                       llvm::map_to_vector<2>(op->getOperands(), [&](Value x) { return s.of(x); })};
}

} // namespace

Extents FusedOp::inferSizes(SizeSource &s, unsigned result) {
  Extents extents = s.of(getBody().front().back().getOperand(result));
  auto isInside = [&](SizeAtom atom) { return atom.value.getParentRegion() == &getBody(); };
  for (Extent &extent : extents)
    if (llvm::any_of(extent.atoms, isInside))
      extent = {kAnySize};
  return extents;
}

std::optional<SizeCondition> FusedOp::sizeCondition(SizeSource &) { return std::nullopt; }
StringRef FusedOp::getRuntimeCallee() { return "fused"; }

SPARSE_ADD_FAMILY(PlanDialect, ElementwiseOps)

} // namespace sparse_mlir::compiler::plan

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Elementwise.cpp.inc"
