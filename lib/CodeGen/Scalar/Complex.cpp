// Complex functions from real ones. The inverse functions and `tanh` follow Kahan's "Branch cuts
// for complex elementary functions".
#include "Formulas.h"

namespace sparse_mlir::compiler {
namespace {

struct Pair {
  Real re, im;
};

Pair operator+(Pair a, Pair b) { return {a.re + b.re, a.im + b.im}; }
Pair operator+(double a, Pair b) { return {a + b.re, b.im}; }
Pair operator-(Pair a) { return {-a.re, -a.im}; }
Pair operator*(Pair a, Pair b) { return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re}; }
Pair timesI(Pair z) { return {-z.im, z.re}; }
Pair overI(Pair z) { return {z.im, -z.re}; }
Pair one(Pair like) { return {like.re.constant(1), like.re.constant(0)}; }
Real magnitude(Pair z) { return math("hypot", z.re, z.im); }
Mask isZero(Pair z) { return z.re.target->CreateAnd(isZero(z.re), isZero(z.im)); }

Pair choose(Mask mask, Pair a, Pair b) {
  return {choose(mask, a.re, b.re), choose(mask, a.im, b.im)};
}

/// Smith's method, as in the hand-written kernels: it never squares the divisor.
Pair operator/(Pair a, Pair b) {
  Mask isFlat = abs(b.re) >= abs(b.im);
  Pair x = choose(isFlat, a, overI(a));
  Pair y = choose(isFlat, b, overI(b));
  Real ratio = y.im / y.re;
  Real scale = y.re + y.im * ratio;
  return choose(isZero(b.im), {a.re / b.re, a.im / b.re},
                {(x.re + x.im * ratio) / scale, (x.im - x.re * ratio) / scale});
}

/// `factor * sin(angle)`, which stays 0 for a zero angle however large the factor.
Real timesSine(Real factor, Real angle) {
  return choose(isZero(angle), angle, factor * math("sin", angle));
}

Pair exp(Pair z) {
  Real size = math("exp", z.re);
  return {size * math("cos", z.im), timesSine(size, z.im)};
}

Pair expm1(Pair z) {
  Real half = math("sin", 0.5 * z.im);
  return {math("expm1", z.re) * math("cos", z.im) - 2 * half * half,
          timesSine(math("exp", z.re), z.im)};
}

Pair log(Pair z) { return {math("log", magnitude(z)), math("atan2", z.im, z.re)}; }

Pair log1p(Pair z) {
  Pair plain = log(1 + z);
  Real nearZero = 0.5 * math("log1p", z.re * (2 + z.re) + z.im * z.im);
  return {choose(abs(z.re) + abs(z.im) <= 0.5, nearZero, plain.re), plain.im};
}

Pair sqrt(Pair z) {
  Real large = sqrt(0.5 * abs(z.re) + 0.5 * magnitude(z));
  Real small = choose(isZero(large), large, abs(z.im) / (2 * large));
  Mask isRight = z.re >= 0;
  return {choose(isRight, large, small), copySign(choose(isRight, small, large), z.im)};
}

Pair sinh(Pair z) {
  return {math("sinh", z.re) * math("cos", z.im), timesSine(math("cosh", z.re), z.im)};
}
Pair cosh(Pair z) {
  return {math("cosh", z.re) * math("cos", z.im), timesSine(math("sinh", z.re), z.im)};
}

Pair tanh(Pair z) {
  // Beyond this the result is 1 or -1 to the last bit, and squares would overflow.
  Real limit = z.re.constant(z.re.isDouble() ? 100 : 20);
  Real s = math("sinh", choose(abs(z.re) >= limit, copySign(limit, z.re), z.re));
  Real t = math("tan", z.im);
  Real beta = 1 + t * t;
  Real scale = 1 + beta * s * s;
  return {beta * sqrt(1 + s * s) * s / scale, t / scale};
}

Pair asin(Pair z) {
  Pair a = sqrt(1 + -z);
  Pair b = sqrt(1 + z);
  return {math("atan2", z.re, a.re * b.re - a.im * b.im), math("asinh", a.re * b.im - a.im * b.re)};
}

Pair acos(Pair z) {
  Pair a = sqrt(1 + -z);
  Pair b = sqrt(1 + z);
  return {2 * math("atan2", a.re, b.re), math("asinh", b.re * a.im - b.im * a.re)};
}

Pair acosh(Pair z) {
  Pair a = sqrt(-1 + z);
  Pair b = sqrt(1 + z);
  return {math("asinh", a.re * b.re + a.im * b.im), 2 * math("atan2", a.im, b.re)};
}

Pair atanh(Pair z) {
  Pair twice = log1p(z) + -log1p(-z);
  return {0.5 * twice.re, 0.5 * twice.im};
}

Pair formula(PowOp, Pair x, Pair y) {
  Mask vanishes = x.re.target->CreateAnd(isZero(x), y.re >= 0);
  return choose(isZero(y), one(x), choose(vanishes, x, exp(y * log(x))));
}

Pair formula(AddOp, Pair x, Pair y) { return x + y; }
Pair formula(SubtractOp, Pair x, Pair y) { return x + -y; }
Pair formula(MultiplyOp, Pair x, Pair y) { return x * y; }
Pair formula(DivideOp, Pair x, Pair y) { return x / y; }

Real formula(AbsOp, Pair z) { return magnitude(z); }
Real formula(RealOp, Pair z) { return z.re; }
Real formula(ImagOp, Pair z) { return z.im; }
Pair formula(NegateOp, Pair z) { return -z; }
Pair formula(ConjOp, Pair z) { return {z.re, -z.im}; }
Pair formula(SquareOp, Pair z) { return z * z; }
Pair formula(RsqrtOp, Pair z) { return one(z) / sqrt(z); }
Pair formula(SinOp, Pair z) { return overI(sinh(timesI(z))); }
Pair formula(CosOp, Pair z) { return cosh(timesI(z)); }
Pair formula(TanOp, Pair z) { return overI(tanh(timesI(z))); }
Pair formula(AtanOp, Pair z) { return overI(atanh(timesI(z))); }
Pair formula(AsinhOp, Pair z) { return overI(asin(timesI(z))); }
Pair formula(SqrtOp, Pair z) { return sqrt(z); }
Pair formula(ExpOp, Pair z) { return exp(z); }
Pair formula(Expm1Op, Pair z) { return expm1(z); }
Pair formula(LogOp, Pair z) { return log(z); }
Pair formula(Log1pOp, Pair z) { return log1p(z); }
Pair formula(SinhOp, Pair z) { return sinh(z); }
Pair formula(CoshOp, Pair z) { return cosh(z); }
Pair formula(TanhOp, Pair z) { return tanh(z); }
Pair formula(AsinOp, Pair z) { return asin(z); }
Pair formula(AcosOp, Pair z) { return acos(z); }
Pair formula(AcoshOp, Pair z) { return acosh(z); }
Pair formula(AtanhOp, Pair z) { return atanh(z); }

Pair formula(SignOp, Pair z) {
  Real size = magnitude(z);
  return choose(isZero(size), {size, size}, {z.re / size, z.im / size});
}

Pair formula(SigmoidOp, Pair z) {
  Mask isRight = z.re >= 0;
  Pair small = exp(choose(isRight, -z, z));
  return choose(isRight, one(z), small) / (1 + small);
}

Lanes lanesOf(Pair z, DType dtype) { return {dtype, z.re.value, z.im.value}; }
Lanes lanesOf(Real x, DType dtype) { return {realPartOf(dtype), x.value}; }

} // namespace

Lanes emitComplex(Target &target, Operation *op, ArrayRef<Lanes> operands) {
  using enum Domain;
  auto pair = [&](Lanes lanes) { return Pair{{&target, lanes.value}, {&target, lanes.imaginary}}; };
  return applyFormula<All, Numbers, Inexact>(op, operands, pair, [&](auto... arguments) {
    return lanesOf(formula(arguments...), operands[0].dtype);
  });
}

} // namespace sparse_mlir::compiler
