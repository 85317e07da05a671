// The coefficients are minimax fits, which `scripts/fit_polynomials.py` prints.
#include "Polynomials.h"

#include "llvm/ADT/StringSwitch.h"

#include <limits>
#include <numbers>

namespace sparse_mlir::compiler {
namespace {

constexpr int kMantissaBits = 23;
constexpr int kBias = 127;
constexpr double kInfinity = std::numeric_limits<double>::infinity();
/// `ln 2` in two parts. The first has so few bits that its product with any exponent is exact.
constexpr double kLn2High = 0.693359375;
constexpr double kLn2Low = std::numbers::ln2 - kLn2High;

Real multiplyAdd(Real a, Real b, Real c) {
  return a.with(a.target->CreateIntrinsic(llvm::Intrinsic::fmuladd, {a.value->getType()},
                                          {a.value, b.value, c.value}));
}
Real multiplyAdd(Real a, double b, Real c) { return multiplyAdd(a, a.constant(b), c); }

/// The lowest power comes first.
Real polynomial(Real x, std::initializer_list<float> coefficients) {
  Real sum = x.constant(*std::rbegin(coefficients));
  for (float coefficient : llvm::drop_begin(llvm::reverse(coefficients)))
    sum = multiplyAdd(sum, x, x.constant(coefficient));
  return sum;
}

/// These keep a NaN.
Real atMost(Real x, double limit) { return choose(x > limit, x.constant(limit), x); }
Real atLeast(Real x, double limit) { return choose(x < limit, x.constant(limit), x); }

llvm::Value *word(llvm::Value *like, int32_t number) {
  return llvm::ConstantInt::getSigned(like->getType(), number);
}

/// `exp(x)` as `2^n * (1 + fraction)`, for `x` from -110 to 110.
class Exponential {
public:
  explicit Exponential(Real x)
      : biased_(multiplyAdd(x, std::numbers::log2e, x.constant(kRounder))) {
    fraction = fractionOf(multiplyAdd(n(), -kLn2Low, multiplyAdd(n(), -kLn2High, x)));
  }
  /// Of `-x^2 / 2`, without the error of rounding that square.
  static Exponential gaussian(Real x) {
    auto [large, small] = exactSquare(x);
    Exponential result(multiplyAdd(x * x, -std::numbers::log2e / 2, x.constant(kRounder)), {});
    Real n = result.n();
    result.fraction = fractionOf(multiplyAdd(n, -kLn2High, -0.5 * large) +
                                 multiplyAdd(n, -kLn2Low, -0.5 * small));
    return result;
  }

  /// `y * 2^n`. With two factors, it may overflow or become subnormal.
  Real scale(Real y) const {
    Target &target = *y.target;
    llvm::Value *bits = bitsOf(biased_);
    llvm::Value *first = target.CreateShl(target.CreateLShr(bits, 1), kMantissaBits);
    llvm::Value *second = target.CreateSub(target.CreateShl(bits, kMantissaBits), first);
    return y * fromBits(y, first) * fromBits(y, second);
  }

  /// `2^(n + shift)`, which must be a normal number.
  Real powerOfTwo(int shift) const {
    Target &target = *biased_.target;
    llvm::Value *bits = bitsOf(biased_);
    bits = target.CreateAdd(bits, word(bits, shift - kBias));
    return fromBits(biased_, target.CreateShl(bits, kMantissaBits));
  }

  Real fraction = {};

private:
  /// Adding this rounds a number to an integer, and leaves it in the low bits with twice the bias.
  static constexpr double kRounder = 0x1.8p23 + 2 * kBias;

  Exponential(Real biased, Real fraction) : fraction(fraction), biased_(biased) {}

  /// `expm1` up to `ln 2 / 2`.
  static Real fractionOf(Real r) {
    return multiplyAdd(
        r * r, polynomial(r, {0.49999997F, 0.16666545F, 0.041667435F, 0.008366477F, 0.0013870989F}),
        r);
  }
  Real n() const { return -kRounder + biased_; }

  Real biased_;
};

Real exp(Real x) {
  // These lanes compute on 0 instead, as some processors are slow to underflow.
  Mask vanishes = x < -104;
  Exponential power(choose(vanishes, x.constant(0), atMost(x, 89)));
  return choose(vanishes, x.constant(0), power.scale(1 + power.fraction));
}

/// For `x` from -20 to 89.
Real boundedExpm1(Real x) {
  Exponential power(x);
  Real half = power.powerOfTwo(-1);
  return 2 * multiplyAdd(half, power.fraction, -0.5 + half);
}

Real expm1(Real x) {
  return choose(abs(x) < 0x1p-30, x, boundedExpm1(atLeast(atMost(x, 89), -20)));
}

Real tanh(Real x) {
  Real grown = boundedExpm1(2 * atMost(abs(x), 10));
  return copySign(grown / (2 + grown), x);
}

/// `log(x * 2^shift) + correction` for a normal, positive `x`.
Real normalLog(Real x, Real shift, Real correction) {
  // The bits of `sqrt(1 / 2)`. The mantissa is brought between that and `sqrt(2)`.
  constexpr int32_t kLowestMantissa = 0x3F3504F3;
  Target &target = *x.target;
  llvm::Value *bits = bitsOf(x);
  llvm::Value *exponent =
      target.CreateAShr(target.CreateSub(bits, word(bits, kLowestMantissa)), kMantissaBits);
  Real f = -1 + fromBits(x, target.CreateSub(bits, target.CreateShl(exponent, kMantissaBits)));
  Real n = x.with(target.CreateSIToFP(exponent, x.value->getType())) + shift;
  Real series = polynomial(f, {-0.49999988F, 0.33333325F, -0.2500161F, 0.20002013F, -0.1660843F,
                               0.14180596F, -0.132475F, 0.12914729F, -0.0762317F});
  return multiplyAdd(n, kLn2High,
                     f + multiplyAdd(f * f, series, multiplyAdd(n, kLn2Low, correction)));
}

/// `logarithm`, unless `x` is not positive and finite.
Real withLimitsOfLog(Real x, Real logarithm) {
  Real outside = choose(isZero(x), x.constant(-kInfinity),
                        x.constant(std::numeric_limits<double>::quiet_NaN()));
  return choose(x > 0, choose(x < kInfinity, logarithm, x), outside);
}

Real log(Real x) {
  Mask isSubnormal = x < 0x1p-126;
  Real zero = x.constant(0);
  return withLimitsOfLog(x, normalLog(choose(isSubnormal, 0x1p23 * x, x),
                                      choose(isSubnormal, x.constant(-23), zero), zero));
}

Real log1p(Real x) {
  Real sum = 1 + x;
  Real lost = x - (-1 + sum);
  return choose(isZero(x), x, withLimitsOfLog(sum, normalLog(sum, x.constant(-0.0), lost / sum)));
}

Real erf(Real x) {
  Real a = atMost(abs(x), 4);
  Real near = multiplyAdd(a,
                          polynomial(a * a, {0.12837917F, -0.37612626F, 0.11283579F, -0.026853347F,
                                             0.005187162F, -0.0007997853F, 7.806903e-05F}),
                          a);
  // The logarithm of `1 - erf(a)`.
  Exponential tail(polynomial(-1 + a, {-1.8496056F, -2.6389627F, -0.8431724F, -0.041262165F,
                                       0.00945244F, -0.0014806791F, 8.99248e-05F}));
  Real erfc = multiplyAdd(tail.fraction, tail.powerOfTwo(0), tail.powerOfTwo(0));
  return copySign(choose(a < 1, near, x.constant(1) - erfc), x);
}

/// The smaller tail is `exp(-a^2 / 2)` over a function that is nearly a line.
Real normalCdf(Real x) {
  // Both are scaled by this power of two, so that only their quotient can be subnormal.
  constexpr int kShift = 30;
  constexpr double kScale = 1 << kShift;
  Real a = atMost(abs(x), 14.5);
  Exponential density = Exponential::gaussian(a);
  Real bend =
      polynomial(a, {-0.9042303F, -0.5188168F, -0.13946344F, -0.015847426F, 5.410543e-05F}) /
      polynomial(a, {1.0F, 0.8759365F, 0.3659332F, 0.08106998F, 0.008198841F});
  Real scaled = kScale * a;
  Real line = multiplyAdd(scaled, 2.5, multiplyAdd(scaled, bend, x.constant(2 * kScale)));
  Real quotient = density.powerOfTwo(kShift) / line;
  Real tail = multiplyAdd(density.fraction, quotient, quotient);
  return choose(x < 0, tail, x.constant(1) - tail);
}

} // namespace

std::optional<Real> byPolynomial(llvm::StringRef name, Real x) {
  auto *function = llvm::StringSwitch<Real (*)(Real)>(name)
                       .Case("exp", exp)
                       .Case("expm1", expm1)
                       .Case("tanh", tanh)
                       .Case("log", log)
                       .Case("log1p", log1p)
                       .Case("erf", erf)
                       .Case("normcdf", normalCdf)
                       .Default(nullptr);
  return function && !x.isDouble() ? std::optional(function(x)) : std::nullopt;
}

} // namespace sparse_mlir::compiler
