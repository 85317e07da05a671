#include "Eigenpairs.h"
#include "Inverse.h"

namespace sparse_mlir::compiler {
namespace {

void rule(OneOf<SubstituteOp, IterateOp> auto op, Pullback &pullback) {
  pullBackInverse(op, pullback, [](Value rows) { return rows; });
}

/// The augmented matrix is Hermitian, and holds each value twice.
void rule(SubstituteAugmentedOp op, Pullback &pullback) {
  Value upper = pullback.cotangentOrZeros(op.getUpperResult());
  Value lower = pullback.cotangentOrZeros(op.getLowerResult());
  auto adjoint = cast<SubstituteAugmentedOp>(pullback.clone(*op));
  adjoint.getUpperMutable().assign(upper);
  adjoint.getLowerMutable().assign(lower);
  adjoint.setBackward(true);
  pullback.add(op.getUpper(), [&] { return adjoint.getUpperResult(); });
  pullback.add(op.getLower(), [&] { return adjoint.getLowerResult(); });
  pullback.add(op.getValues(), [&] {
    auto outer = [&](SubstituteAugmentedOp byRow, SubstituteAugmentedOp byColumn) {
      return Term{&pullback, pullback.sddmm(op.getPattern(), byRow.getUpperResult(),
                                            pullback.conjugate(byColumn.getLowerResult()), 0)};
    };
    Term first = outer(adjoint, op);
    return -(first + outer(op, adjoint));
  });
}

void rule(OneOf<EigshOp, SolveDeflatedOp, CheckClustersOp> auto op, Pullback &pullback) {
  eigenpairs::pullBack(op, pullback);
}

} // namespace

SPARSE_GRADIENT_RULES(SolveOps)

} // namespace sparse_mlir::compiler
