#include "Term.h"
#include "sparse-mlir/Dialect/SolveOps.h"

namespace sparse_mlir::compiler {
namespace {

/// The same op solves the adjoint system, with the same factors. It says so even for a Hermitian
/// matrix, whose derivatives need not be Hermitian.
template <class Op>
void inverseRule(Op op, Pullback &pullback) {
  auto adjoint = cast<Op>(pullback.clone(*op));
  adjoint.getRhsMutable().assign(incoming(pullback, op));
  adjoint.setAdjoint(!op.getAdjoint());
  Term multiplier{&pullback, adjoint.getResult()};
  Term solution = resultOf(pullback, op);
  pullback.add(op.getRhs(), [&] { return multiplier; });
  pullback.add(op.getValues(), [&] {
    Term byRow = op.getAdjoint() ? solution : multiplier;
    Term byColumn = op.getAdjoint() ? multiplier : solution;
    return pullback.sddmm(op.getPattern(), -byRow, conj(byColumn), 0);
  });
}

} // namespace

void attachSolveRules(MLIRContext &context) {
  attachRule<inverseRule<SubstituteOp>, SubstituteOp>(context);
  attachRule<inverseRule<IterateOp>, IterateOp>(context);
}

} // namespace sparse_mlir::compiler
