// A holomorphic op multiplies the cotangent by the conjugate of its derivative, as in PyTorch.
#include "CodeGen/Scalar/Gelu.h"
#include "Term.h"

namespace sparse_mlir::compiler {
namespace {

using T = Term;

/// It loses fewer digits than `1 - x^2`.
T oneMinusSquare(T x) { return (1 - x) * (1 + x); }

/// For a formula of several steps, which a half type would round or overflow.
T widened(T x) { return x.as(elementType(x.value.getContext(), accumulatorOf(describe(x).dtype))); }

T normalDensity(T x) { return M_2_SQRTPI * M_SQRT1_2 / 2 * apply<ExpOp>(-0.5 * x * x); }

/// Equal operands share the gradient.
T extremumShare(T g, T mine, StringRef loses, T other) {
  return choose(compare(mine, loses, other), g.constant(0),
                choose(compare(mine, "eq", other), 0.5 * g, g));
}

// For `z = op(x, y)` with the cotangent `g`: the cotangent of `x` if `first`, or else of `y`.

T gradient(AddOp, T g, T, T, T, bool) { return g; }
T gradient(SubtractOp, T g, T, T, T, bool first) { return first ? g : -g; }
T gradient(MultiplyOp, T g, T x, T y, T, bool first) { return g * conj(first ? y : x); }
T gradient(DivideOp, T g, T, T y, T z, bool first) {
  return first ? g / conj(y) : -g * conj(z / y);
}
T gradient(MaximumOp, T g, T x, T y, T, bool first) {
  return extremumShare(g, x, first ? "lt" : "gt", y);
}
T gradient(MinimumOp, T g, T x, T y, T, bool first) {
  return extremumShare(g, x, first ? "gt" : "lt", y);
}

T gradient(LogisticLossOp, T g, T x, T y, T, bool first) {
  return g * (first ? apply<SigmoidOp>(x) - y : -x);
}

T gradient(Atan2Op, T g, T rise, T run, T, bool first) {
  T y = widened(rise);
  T x = widened(run);
  T square = x * x + y * y;
  T isOrigin = compare(square, "eq", 0);
  T slope = (first ? x : -y) / choose(isOrigin, square.constant(1), square);
  return (widened(g) * choose(isOrigin, slope.constant(0), slope)).as(g);
}

T gradient(SelectOp op, T g, T, T, T, bool first) {
  T condition = g.with(op.getCondition());
  return first ? where(condition, g) : choose(condition, g.constant(0), g);
}

T gradient(PowOp, T g, T x, T y, T z, bool first) {
  // An operand is made harmless first, so that a higher derivative meets no infinity.
  T isConstant = compare(y, "eq", 0);
  if (first)
    return g * conj(y * apply<PowOp>(x, choose(isConstant, y, -1 + y)));
  T isFlat = compare(choose(isConstant, x, z), "eq", 0);
  return g * conj(z * apply<LogOp>(choose(isFlat, x.constant(1), x)));
}

// For `y = op(x)` with the cotangent `g`: the cotangent of `x`.

T gradient(NegateOp, T g, T, T) { return -g; }
T gradient(SquareOp, T g, T x, T) { return g * conj(2 * x); }
T gradient(SqrtOp, T g, T, T y) { return g / conj(2 * y); }
T gradient(RsqrtOp, T g, T, T y) { return g * conj(-0.5 * y * y * y); }
T gradient(ExpOp, T g, T, T y) { return g * conj(y); }
T gradient(Expm1Op, T g, T x, T) { return g * conj(apply<ExpOp>(x)); }
T gradient(LogOp, T g, T x, T) { return g / conj(x); }
T gradient(Log1pOp, T g, T x, T) { return g / conj(1 + x); }
T gradient(SinOp, T g, T x, T) { return g * conj(apply<CosOp>(x)); }
T gradient(CosOp, T g, T x, T) { return -g * conj(apply<SinOp>(x)); }
T gradient(TanOp, T g, T, T y) { return g * conj(1 + y * y); }
T gradient(AsinOp, T g, T x, T) { return g / conj(apply<SqrtOp>(oneMinusSquare(x))); }
T gradient(AcosOp, T g, T x, T) { return -g / conj(apply<SqrtOp>(oneMinusSquare(x))); }
T gradient(AtanOp, T g, T x, T) { return g / conj(1 + x * x); }
T gradient(SinhOp, T g, T x, T) { return g * conj(apply<CoshOp>(x)); }
T gradient(CoshOp, T g, T x, T) { return g * conj(apply<SinhOp>(x)); }
T gradient(TanhOp, T g, T, T y) { return g * conj(oneMinusSquare(y)); }
T gradient(AsinhOp, T g, T x, T) { return g / conj(apply<SqrtOp>(1 + x * x)); }
T gradient(AcoshOp, T g, T x, T) { return g / conj(apply<SqrtOp>(-1 + x) * apply<SqrtOp>(1 + x)); }
T gradient(AtanhOp, T g, T x, T) { return g / conj(oneMinusSquare(x)); }
T gradient(ErfOp, T g, T x, T) { return g * (M_2_SQRTPI * apply<ExpOp>(-(x * x))); }
T gradient(SigmoidOp, T g, T, T y) { return g * conj(y * (1 - y)); }
T gradient(SoftplusOp, T g, T x, T) { return g * apply<SigmoidOp>(x); }
T gradient(NormalCdfOp, T g, T x, T) { return g * normalDensity(x); }
/// From the result, which the next layer keeps anyway.
T gradient(ReluOp, T g, T, T y) { return choose(compare(y, "le", 0), g.constant(0), g); }
T gradient(Relu6Op, T g, T, T y) { return where(compare(y, "gt", 0) * compare(y, "lt", 6), g); }
T gradient(ConjOp, T g, T, T) { return conj(g); }
T gradient(RealOp, T g, T x, T) { return g.as(x); }
T gradient(ImagOp, T g, T x, T) { return g.as(x) * x.constant({0, 1}); }
T gradient(CastOp, T g, T x, T) { return g.as(x); }

T gradient(AbsOp, T g, T x, T y) {
  if (!isComplex(describe(x).dtype))
    return choose(compare(x, "lt", 0), -g, where(compare(x, "ne", 0), g));
  return (g / choose(compare(y, "eq", 0), y.constant(1), y)).as(x) * x;
}

T gradient(LeakyReluOp op, T g, T x, T) {
  return choose(compare(x, "gt", 0), g, op.getSlope() * g);
}

T gradient(EluOp op, T g, T x, T) {
  T slope = op.getAlpha() * apply<ExpOp>(where(compare(x, "le", 0), x));
  return choose(compare(x, "gt", 0), g, g * slope);
}

T gradient(GeluOp op, T g, T input, T) {
  T x = widened(input);
  if (!op.getApproximate())
    return (widened(g) * (apply<NormalCdfOp>(x) + x * normalDensity(x))).as(g);
  T gate = apply<SigmoidOp>(x * (kGeluLinear + kGeluCubic * (x * x)));
  T steepness = kGeluLinear + 3 * kGeluCubic * (x * x);
  return (widened(g) * (gate + gate * (1 - gate) * x * steepness)).as(g);
}

template <OpWith<Elementwise> Op>
void rule(Op op, Pullback &pullback) {
  T g = incoming(pullback, op);
  T x = g.with(op.getX());
  T result = resultOf(pullback, op);
  if constexpr (OpWith<Op, OpTrait::OneOperand>) {
    pullback.add(x, [&] { return gradient(op, g, x, result); });
  } else {
    T y = g.with(op.getY());
    for (bool first : {true, false})
      pullback.addBroadcast(first ? x : y, result,
                            [&] { return gradient(op, g, x, y, result, first); });
  }
}

/// These are flat.
template <OpWith<Elementwise> Op>
  requires OneOf<Op, FloorOp, CeilOp, RoundOp, CompareOp, IsNanOp>
void rule(Op, Pullback &) {}

/// Flat for real numbers. A complex one moves only around the unit circle.
void rule(SignOp op, Pullback &pullback) {
  T x = operand(pullback, op, 0);
  if (!isComplex(describe(x).dtype))
    return;
  pullback.add(x, [&] {
    T g = incoming(pullback, op);
    T y = resultOf(pullback, op);
    T isZero = compare(x, "eq", 0);
    T across = choose(isZero, g.constant(0), 0.5 * (g - conj(g) * y * y));
    return across / choose(isZero, x.constant(1), x * conj(y));
  });
}

/// As in PyTorch: `x` shares the gradient with a bound that it equals, unless it equals both.
void rule(ClampOp op, Pullback &pullback) {
  T g = incoming(pullback, op);
  T x = g.with(op.getX());
  T low = g.with(op.getLow());
  T high = g.with(op.getHigh());
  T none = g.constant(0);
  T hasRoom = compare(low, "lt", high);
  T onLow = compare(x, "eq", low) * hasRoom;
  T onHigh = compare(x, "eq", high) * hasRoom;
  auto give = [&](T operand, T shares, T otherwise) {
    pullback.addBroadcast(operand, op.getResult(),
                          [&] { return choose(shares, 0.5 * g, otherwise); });
  };
  T isOutside = compare(x, "lt", low) + compare(x, "gt", high);
  give(x, onLow + onHigh, choose(isOutside, none, g));
  give(low, onLow, where(compare(x, "lt", low) * compare(low, "le", high), g));
  give(high, onHigh, where(compare(x, "gt", high) + compare(high, "lt", low), g));
}

void rule(DivideGradOp op, Pullback &pullback) {
  Term y = operand(pullback, op, 1);
  Term out = y.with(op.getOut());
  Term dout = y.with(op.getDout());
  // Both results are antiholomorphic in `y` and `out`.
  if (Value cotangent = pullback.cotangent(op.getDx())) {
    Term g = y.with(cotangent);
    pullback.add(dout, [&] { return pullback.broadcast(g / y, pullback.sizesOf(dout)); });
    pullback.addBroadcast(y, out, [&] { return -conj(g / y) * (dout / conj(y)); });
  }
  if (Value cotangent = pullback.cotangent(op.getDy())) {
    Term g = y.with(cotangent);
    pullback.add(dout, [&] { return -g * (out / y); });
    pullback.add(out, [&] { return -conj(g) * (dout / conj(y)); });
    pullback.addBroadcast(y, out, [&] { return conj(g * (out / y)) * (dout / conj(y)); });
  }
}

} // namespace

SPARSE_GRADIENT_RULES(ElementwiseOps)

} // namespace sparse_mlir::compiler
