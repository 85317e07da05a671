// What each elementwise op computes. The files for real, integer and complex numbers each have one
// `formula` for every op whose domain holds those numbers, or the build fails.
#pragma once

#include "Lanes.h"
#include "sparse-mlir/Dialect/Plan/IR/Ops.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {

/// The result of an elementwise op, or of a constant of rank 0.
Lanes emitScalarOp(Target &target, Operation *op, ArrayRef<Lanes> operands);
Lanes emitSum(Target &target, Lanes a, Lanes b);

Lanes emitReal(Target &target, Operation *op, ArrayRef<Lanes> operands);
Lanes emitInteger(Target &target, Operation *op, ArrayRef<Lanes> operands);
Lanes emitComplex(Target &target, Operation *op, ArrayRef<Lanes> operands);

/// These are alike for all element types, and `Formulas.cpp` has their formulas.
template <class Op>
concept TypeGeneric = OneOf<Op, CastOp, SelectOp, CompareOp, IsNanOp>;

/// `formula(op, numberOf(operands)...)`, with `op` as its own class. `Domains` hold the operands'
/// type.
template <Domain... Domains, class NumberOf, class Formula>
Lanes applyFormula(Operation *op, ArrayRef<Lanes> operands, NumberOf numberOf, Formula formula) {
  std::optional<Lanes> result;
  forEach(ElementwiseOps(), [&]<class Op>(Op) {
    if constexpr (OpWith<Op, Elementwise> && !TypeGeneric<Op>)
      if constexpr (((Op::kDomain == Domains) || ...)) {
        if (!isa<Op>(op))
          return;
        auto at = [&](size_t index) { return numberOf(operands[index]); };
        if constexpr (OpWith<Op, OpTrait::OneOperand>)
          result = formula(cast<Op>(op), at(0));
        else if constexpr (OpWith<Op, OpTrait::NOperands<2>::Impl>)
          result = formula(cast<Op>(op), at(0), at(1));
        else
          result = formula(cast<Op>(op), at(0), at(1), at(2));
      }
  });
  if (!result)
    fail("holds ", op->getName().getStringRef().str(), ", which has no formula for its elements");
  return *result;
}

} // namespace sparse_mlir::compiler
