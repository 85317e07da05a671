#include "Eigenpairs.h"
#include "Inverse.h"

namespace sparse_mlir::compiler {
namespace {

void rule(OneOf<SubstituteOp, IterateOp> auto op, Pullback &pullback) {
  pullBackInverse(op, pullback, [](Value rows) { return rows; });
}

void rule(AttachFactorsOp op, Pullback &pullback) { passOn(pullback, op, op.getValues()); }

Term selectedInverse(auto op, Pullback &pullback, ValueRange between) {
  SmallVector<Value> operands = {op.getPattern(), op.getValues(), op.getFactors()};
  llvm::append_range(operands, between);
  return {&pullback, pullback.make<SelectedInverseOp>(op.getValues().getType(), operands)};
}

void rule(LogdetOp op, Pullback &pullback) {
  pullback.add(op.getValues(), [&] {
    Term inverse = selectedInverse(op, pullback, {}), weight = incoming(pullback, op);
    if (rankOf(weight) > 0)
      weight = weight.with(pullback.readAt(op.getPattern(), pullback.pad(weight, 0, 2)));
    return weight.as(inverse) * inverse;
  });
}

/// With the cotangent `C`, the loss changes by the trace of the cycle `C A^-1 B1 A^-1 ... Bk A^-1`.
/// Each gradient is what is left when that is cut open at its operand.
void rule(SelectedInverseOp op, Pullback &pullback) {
  SmallVector<Value> cycle = {incoming(pullback, op)};
  llvm::append_range(cycle, op.getBetween());
  auto startingAt = [&](size_t first) {
    SmallVector<Value> rotated = cycle;
    std::rotate(rotated.begin(), rotated.begin() + first, rotated.end());
    return rotated;
  };
  for (size_t own = 1; own < cycle.size(); ++own)
    pullback.add(cycle[own], [&] {
      return selectedInverse(op, pullback, ArrayRef(startingAt(own)).drop_front());
    });
  pullback.add(op.getValues(), [&] {
    Term sum = selectedInverse(op, pullback, cycle);
    for (size_t first = 1; first < cycle.size(); ++first)
      sum = sum + selectedInverse(op, pullback, startingAt(first));
    return -sum;
  });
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
