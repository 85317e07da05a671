// What each elementwise op computes. The files for real, integer and complex numbers each have one
// `formula` for every op whose domain holds those numbers, or the build fails.
#pragma once

#include "Lanes.h"
#include "sparse-mlir/Dialect/Plan/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {

/// The result of `op`, not yet rounded if it is of a half type.
Lanes emitElementwise(Target &target, Operation *op, ArrayRef<Lanes> operands);
Lanes emitSum(Target &target, Lanes a, Lanes b);

Lanes emitReal(Target &target, Operation *op, ArrayRef<Lanes> operands);
Lanes emitInteger(Target &target, Operation *op, ArrayRef<Lanes> operands);
Lanes emitComplex(Target &target, Operation *op, ArrayRef<Lanes> operands);

/// These are alike for all element types, and `emitElementwise` has their formulas.
template <class Op>
concept TypeGeneric = OneOf<Op, CastOp, SelectOp, CompareOp, IsNanOp>;

/// `formula(op, operands...)`, with `op` as its own class. `Domains` hold the operands' type.
template <Domain... Domains, class Number, class Formula>
Lanes applyFormula(Operation *op, Number first, Number last, Formula formula) {
  std::optional<Lanes> result;
  forEach(ElementwiseOps(), [&]<class Op>(Op) {
    if constexpr (OpWith<Op, Elementwise> && !TypeGeneric<Op>)
      if constexpr (((Op::kDomain == Domains) || ...)) {
        if (!isa<Op>(op))
          return;
        if constexpr (OpWith<Op, OpTrait::OneOperand>)
          result = formula(cast<Op>(op), first);
        else
          result = formula(cast<Op>(op), first, last);
      }
  });
  if (!result)
    fail("holds ", op->getName().getStringRef().str(), ", which has no formula for its elements");
  return *result;
}

} // namespace sparse_mlir::compiler
