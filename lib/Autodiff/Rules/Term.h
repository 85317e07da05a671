// Elementwise ops on tensors, written as formulas.
#pragma once

#include "Autodiff/Reverse/Pullback.h"

namespace sparse_mlir::compiler {

struct Term {
  Pullback *builder;
  Value value;

  operator Value() const { return value; }
  Term with(Value other) const { return {builder, other}; }
  Term constant(std::complex<double> number) const {
    return with(builder->constant(number, elementOf(value.getType())));
  }
  Term as(Type element) const { return with(builder->convert(value, element)); }
  Term as(Term like) const { return as(elementOf(like.value.getType())); }
};

template <class Op, class... Terms>
Term apply(Term first, Terms... rest) {
  return first.with(first.builder->map<Op>(ArrayRef<Value>{first.value, rest.value...}));
}

inline Term operator+(Term a, Term b) { return apply<AddOp>(a, b); }
inline Term operator-(Term a, Term b) { return apply<SubtractOp>(a, b); }
inline Term operator*(Term a, Term b) { return apply<MultiplyOp>(a, b); }
inline Term operator/(Term a, Term b) { return apply<DivideOp>(a, b); }
inline Term operator-(Term a) { return apply<NegateOp>(a); }
inline Term operator+(double a, Term b) { return b.constant(a) + b; }
inline Term operator-(double a, Term b) { return b.constant(a) - b; }
inline Term operator*(double a, Term b) { return b.constant(a) * b; }
inline Term conj(Term a) { return a.with(a.builder->conjugate(a)); }

inline Term compare(Term a, StringRef predicate, Term b) {
  Pullback &builder = *a.builder;
  return a.with(builder.map<CompareOp>({a.value, b.value}, builder.getI1Type(),
                                       builder.text("predicate", predicate)));
}
inline Term compare(Term a, StringRef predicate, double b) {
  return compare(a, predicate, a.constant(b));
}
inline Term choose(Term condition, Term a, Term b) { return apply<SelectOp>(condition, a, b); }
/// Exactly 0 elsewhere, even where `a` is NaN.
inline Term where(Term condition, Term a) { return choose(condition, a, a.constant(0)); }

/// An operand of `op`, its first result, and that result's cotangent.
inline Term operand(Pullback &pullback, Operation *op, unsigned index) {
  return {&pullback, op->getOperand(index)};
}
inline Term resultOf(Pullback &pullback, Operation *op) { return {&pullback, op->getResult(0)}; }
inline Term incoming(Pullback &pullback, Operation *op) {
  return {&pullback, pullback.cotangent(op->getResult(0))};
}

/// The cotangent of `operand` is the result's.
inline void passOn(Pullback &pullback, Operation *op, Value operand) {
  pullback.add(operand, [&] { return incoming(pullback, op); });
}

/// The cotangent of `values` is what `Adjoint` makes of the result's, by the plan that is the op's
/// first operand.
template <class Adjoint>
void passThroughPlan(Pullback &pullback, Operation *op, Value values,
                     GraphBuilder::Attributes attributes = {}) {
  pullback.add(values, [&] {
    return pullback.make<Adjoint>(values.getType(),
                                  {op->getOperand(0), incoming(pullback, op).value}, attributes);
  });
}

} // namespace sparse_mlir::compiler
