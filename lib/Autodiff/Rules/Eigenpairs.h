// The derivatives of `A X = M X diag(values)` with `X^T M X = I`. They are symmetric, as A and M
// are.
//
// A change of the matrices rotates the vectors among themselves, which takes only `[k, k]`
// products, and moves each out of their span, which takes one deflated solve.
#pragma once

#include "Term.h"

namespace sparse_mlir::compiler::eigenpairs {

inline Term times(Term a, Term b) { return a.with(a.builder->gemm(a, b)); }
/// `a^T b`.
inline Term inner(Term a, Term b) { return a.with(a.builder->gemm(a, b, true)); }
inline Term transposed(Term a) { return a.with(a.builder->transpose(a, {1, 0})); }
/// The symmetric part of `a b^T`, at the pattern.
inline Term outer(Value pattern, Term a, Term b) {
  Term product = a.with(a.builder->sddmm(pattern, a, b, 0));
  return 0.5 * (product + a.with(a.builder->sddmm(pattern, b, a, 0)));
}

inline Term checked(EigshOp op, Term cotangent, Term terms) {
  Pullback &pullback = *cotangent.builder;
  Type type = cotangent.value.getType();
  return cotangent.with(pullback.make<CheckClustersOp>(
      type, {cotangent.value, pullback.make<StopGradientOp>(type, terms.value), op.getEigenvalues(),
             op.getSpectrum()}));
}

/// The cotangent of the matrix is the symmetric part of `W X^T`. This is what the vectors'
/// cotangent `g` adds to `W`. `along` is `X^T g`.
inline Term weightsOfVectors(EigshOp op, Term g, Term along) {
  Pullback &pullback = *g.builder;
  Term values = g.with(op.getEigenvalues()), x = g.with(op.getEigenvectors());
  Term terms = inner(apply<AbsOp>(x), apply<AbsOp>(g));
  Term rotation = checked(op, 0.5 * (along - transposed(along)), terms + transposed(terms));
  Term gaps = g.with(pullback.pad(values, 0, 1)) - values;
  Term isApart = compare(gaps, "ne", 0.0);
  Term turned = where(isApart, rotation / choose(isApart, gaps, gaps.constant(1)));
  SmallVector<Value> operands = {op.getPattern(), op.getValues(), values, x, g, op.getSpectrum()};
  if (op.getMass())
    operands.push_back(op.getMass());
  return -(times(x, turned) + g.with(pullback.make<SolveDeflatedOp>(x.value.getType(), operands)));
}

inline void pullBack(EigshOp op, Pullback &pullback) {
  Term values = resultOf(pullback, op), x = values.with(op.getEigenvectors());
  Term ofValues = x.with(pullback.cotangent(values)), ofVectors = x.with(pullback.cotangent(x));
  Term weights = {}, along = {};
  if (ofValues.value)
    weights = x * checked(op, ofValues, apply<AbsOp>(ofValues));
  if (ofVectors.value) {
    along = inner(x, ofVectors);
    Term more = weightsOfVectors(op, ofVectors, along);
    weights = weights.value ? weights + more : more;
  }
  pullback.add(op.getValues(), [&] { return outer(op.getPattern(), weights, x); });
  if (op.getMass())
    pullback.add(op.getMass(), [&] {
      Term scaled = weights * values;
      return outer(op.getPattern(), -(along.value ? scaled + 0.5 * times(x, along) : scaled), x);
    });
}

/// Column `i` is the upper part of the solution of `[[A - value_i M, M X], [X^T M, 0]]` for
/// `[rhs_i, 0]`. That matrix is symmetric, and the lower part is `X^T rhs_i`.
inline void pullBack(SolveDeflatedOp op, Pullback &pullback) {
  Term g = incoming(pullback, op), y = resultOf(pullback, op);
  Term values = g.with(op.getEigenvalues()), x = g.with(op.getEigenvectors());
  auto adjoint = cast<SolveDeflatedOp>(pullback.clone(*op));
  adjoint.getRhsMutable().assign(g);
  Term u = g.with(adjoint.getResult());
  Value pattern = op.getPattern(), mass = op.getMass();
  auto timesMass = [&](Term v) { return mass ? v.with(pullback.spmm(pattern, mass, v)) : v; };
  auto ofBorder = [&] {
    return -(times(u, inner(g.with(op.getRhs()), x)) + times(y, inner(g, x)));
  };
  pullback.add(op.getRhs(), [&] { return u; });
  pullback.add(op.getValues(), [&] { return outer(pattern, -u, y); });
  pullback.add(values,
               [&] { return pullback.reduceTo(u * timesMass(y), pullback.sizesOf(values)); });
  pullback.add(x, [&] { return timesMass(ofBorder()); });
  if (mass)
    pullback.add(mass,
                 [&] { return outer(pattern, u * values, y) + outer(pattern, ofBorder(), x); });
}

/// Forward mode transposes a rule with the eigenvalues held fixed. If they vary too, the derivative
/// that this op guards is itself being differentiated.
inline void pullBack(CheckClustersOp op, Pullback &pullback) {
  pullback.add(op.getInput(), [&] {
    bool isHigher = op.getRole() == "higher" || pullback.wants(op.getEigenvalues());
    auto next = cast<CheckClustersOp>(pullback.clone(*op));
    next.getInputMutable().assign(incoming(pullback, op));
    next.setRole(isHigher ? "higher" : "tangent");
    return next.getResult();
  });
}

} // namespace sparse_mlir::compiler::eigenpairs
