// A holomorphic op multiplies the cotangent by the conjugate of its derivative, as in PyTorch.
#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

/// `Formula(g, x, y)` is the operand's cotangent, for `y = op(x)` with the cotangent `g`.
template <auto Formula>
void unaryRule(Operation *op, Pullback &pullback) {
  pullback.add(op->getOperand(0), [&] {
    return Formula(incoming(pullback, op), operand(pullback, op, 0), resultOf(pullback, op));
  });
}

template <class Op, class Formula>
void unary(MLIRContext &context, Formula) {
  attachRule<unaryRule<Formula{}>, Op>(context);
}

/// `Formula(g, x, y, z, isFirst)` is the cotangent of `x`, or else of `y`, for `z = op(x, y)`.
template <auto Formula>
void binaryRule(Operation *op, Pullback &pullback) {
  unsigned first = op->getNumOperands() - 2;
  for (unsigned index : {first, first + 1})
    pullback.addBroadcast(op->getOperand(index), op->getResult(0), [&] {
      return Formula(incoming(pullback, op), operand(pullback, op, first),
                     operand(pullback, op, first + 1), resultOf(pullback, op), index == first);
    });
}

template <class Op, class Formula>
void binary(MLIRContext &context, Formula) {
  attachRule<binaryRule<Formula{}>, Op>(context);
}

/// It loses fewer digits than `1 - x^2`.
Term oneMinusSquare(Term x) { return (1 - x) * (1 + x); }

/// Equal operands share the gradient.
Term extremumShare(Term g, Term mine, StringRef loses, Term other) {
  return choose(compare(mine, loses, other), g.constant(0),
                choose(compare(mine, "eq", other), 0.5 * g, g));
}

Term powerGradient(Term g, Term x, Term y, Term z, bool ofBase) {
  // An operand is made harmless first, so that a higher derivative meets no infinity.
  Term isConstant = compare(y, "eq", 0);
  if (ofBase)
    return g * conj(y * apply<PowOp>(x, choose(isConstant, y, -1 + y)));
  Term isFlat = compare(choose(isConstant, x, z), "eq", 0);
  return g * conj(z * apply<LogOp>(choose(isFlat, x.constant(1), x)));
}

Term absGradient(Term g, Term x, Term y) {
  if (!isComplex(describe(x).dtype))
    return choose(compare(x, "lt", 0), -g, where(compare(x, "ne", 0), g));
  return (g / choose(compare(y, "eq", 0), y.constant(1), y)).as(x) * x;
}

void leakyReluRule(LeakyReluOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Term x = operand(pullback, op, 0);
  pullback.add(x, [&] { return choose(compare(x, "gt", 0), g, op.getSlope() * g); });
}

void eluRule(EluOp op, Pullback &pullback) {
  Term g = incoming(pullback, op);
  Term x = operand(pullback, op, 0);
  pullback.add(x, [&] {
    Term slope = op.getAlpha() * apply<ExpOp>(where(compare(x, "le", 0), x));
    return choose(compare(x, "gt", 0), g, g * slope);
  });
}

void flatRule(Operation *, Pullback &) {}

} // namespace

void attachElementwiseRules(MLIRContext &context) {
  using T = Term;
  binary<AddOp>(context, [](T g, T, T, T, bool) { return g; });
  binary<SubtractOp>(context, [](T g, T, T, T, bool first) { return first ? g : -g; });
  binary<MultiplyOp>(context, [](T g, T x, T y, T, bool first) { return g * conj(first ? y : x); });
  binary<DivideOp>(
      context, [](T g, T, T y, T z, bool first) { return first ? g / conj(y) : -g * conj(z / y); });
  binary<PowOp>(context,
                [](T g, T x, T y, T z, bool first) { return powerGradient(g, x, y, z, first); });
  binary<MaximumOp>(context, [](T g, T x, T y, T, bool first) {
    return extremumShare(g, x, first ? "lt" : "gt", y);
  });
  binary<MinimumOp>(context, [](T g, T x, T y, T, bool first) {
    return extremumShare(g, x, first ? "gt" : "lt", y);
  });
  binary<SelectOp>(context, [](T g, T, T, T z, bool first) {
    T condition = z.with(z.value.getDefiningOp()->getOperand(0));
    return first ? where(condition, g) : choose(condition, g.constant(0), g);
  });

  unary<AbsOp>(context, [](T g, T x, T y) { return absGradient(g, x, y); });
  unary<NegateOp>(context, [](T g, T, T) { return -g; });
  unary<SquareOp>(context, [](T g, T x, T) { return g * conj(2 * x); });
  unary<SqrtOp>(context, [](T g, T, T y) { return g / conj(2 * y); });
  unary<RsqrtOp>(context, [](T g, T, T y) { return g * conj(-0.5 * y * y * y); });
  unary<ExpOp>(context, [](T g, T, T y) { return g * conj(y); });
  unary<Expm1Op>(context, [](T g, T x, T) { return g * conj(apply<ExpOp>(x)); });
  unary<LogOp>(context, [](T g, T x, T) { return g / conj(x); });
  unary<Log1pOp>(context, [](T g, T x, T) { return g / conj(1 + x); });
  unary<SinOp>(context, [](T g, T x, T) { return g * conj(apply<CosOp>(x)); });
  unary<CosOp>(context, [](T g, T x, T) { return -g * conj(apply<SinOp>(x)); });
  unary<TanOp>(context, [](T g, T, T y) { return g * conj(1 + y * y); });
  unary<AsinOp>(context, [](T g, T x, T) { return g / conj(apply<SqrtOp>(oneMinusSquare(x))); });
  unary<AcosOp>(context, [](T g, T x, T) { return -g / conj(apply<SqrtOp>(oneMinusSquare(x))); });
  unary<AtanOp>(context, [](T g, T x, T) { return g / conj(1 + x * x); });
  unary<SinhOp>(context, [](T g, T x, T) { return g * conj(apply<CoshOp>(x)); });
  unary<CoshOp>(context, [](T g, T x, T) { return g * conj(apply<SinhOp>(x)); });
  unary<TanhOp>(context, [](T g, T, T y) { return g * conj(oneMinusSquare(y)); });
  unary<AsinhOp>(context, [](T g, T x, T) { return g / conj(apply<SqrtOp>(1 + x * x)); });
  unary<AcoshOp>(
      context, [](T g, T x, T) { return g / conj(apply<SqrtOp>(-1 + x) * apply<SqrtOp>(1 + x)); });
  unary<AtanhOp>(context, [](T g, T x, T) { return g / conj(oneMinusSquare(x)); });
  unary<SigmoidOp>(context, [](T g, T, T y) { return g * conj(y * (1 - y)); });
  unary<SoftplusOp>(context, [](T g, T x, T) { return g * apply<SigmoidOp>(x); });
  // From the result, which the next layer keeps anyway.
  unary<ReluOp>(context, [](T g, T, T y) { return choose(compare(y, "le", 0), g.constant(0), g); });
  unary<Relu6Op>(context,
                 [](T g, T, T y) { return where(compare(y, "gt", 0) * compare(y, "lt", 6), g); });
  unary<ConjOp>(context, [](T g, T, T) { return conj(g); });
  unary<RealOp>(context, [](T g, T x, T) { return g.as(x); });
  unary<ImagOp>(context, [](T g, T x, T) { return g.as(x) * x.constant({0, 1}); });
  unary<CastOp>(context, [](T g, T x, T) { return g.as(x); });
  attachRule<leakyReluRule, LeakyReluOp>(context);
  attachRule<eluRule, EluOp>(context);
  attachRule<flatRule, FloorOp, CeilOp, RoundOp>(context);
}

} // namespace sparse_mlir::compiler
