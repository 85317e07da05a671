#pragma once

#include "Term.h"

namespace sparse_mlir::compiler {

/// The gradient of an op that solves a linear system. The same op solves the adjoint system, with
/// the same factors. It says so even for a Hermitian matrix, whose derivatives need not be.
/// `atColumns` gives the rows of a tensor that the columns of the op's pattern stand for.
template <class Op>
void pullBackInverse(Op op, Pullback &pullback, function_ref<Value(Value)> atColumns) {
  auto adjoint = cast<Op>(pullback.clone(*op));
  adjoint.getRhsMutable().assign(incoming(pullback, op));
  if constexpr (requires { op.getGuess(); })
    adjoint.getGuessMutable().clear();
  adjoint.setAdjoint(!op.getAdjoint());
  adjoint.setBackward(true);
  Term multiplier{&pullback, adjoint.getResult()};
  Term solution = resultOf(pullback, op);
  pullback.add(op.getRhs(), [&] { return multiplier; });
  pullback.add(op.getValues(), [&] {
    Value byRow = -(op.getAdjoint() ? solution : multiplier);
    Value byColumn = conj(op.getAdjoint() ? multiplier : solution);
    return pullback.sddmm(op.getPattern(), byRow, atColumns(byColumn), 0);
  });
}

} // namespace sparse_mlir::compiler
