#include "Formulas.h"
#include "Gelu.h"

#include "llvm/IR/PatternMatch.h"

namespace sparse_mlir::compiler {
namespace {

namespace id = llvm::Intrinsic;

Real relu(Real x) { return choose(x <= 0, x.constant(0), x); }
/// What `softplus` adds to `relu`.
Real softplusExcess(Real x) { return math("log1p", math("exp", -abs(x))); }

Real sigmoid(Real x) {
  Real small = math("exp", -abs(x));
  return choose(x >= 0, x.constant(1), small) / (1 + small);
}

Real formula(AddOp, Real x, Real y) { return x + y; }
Real formula(SubtractOp, Real x, Real y) { return x - y; }
Real formula(MultiplyOp, Real x, Real y) { return x * y; }
Real formula(DivideOp, Real x, Real y) { return x / y; }
Real formula(MaximumOp, Real x, Real y) { return intrinsic(id::maximum, x, y); }
Real formula(MinimumOp, Real x, Real y) { return intrinsic(id::minimum, x, y); }
Real formula(Atan2Op, Real y, Real x) { return math("atan2", y, x); }

Real formula(LogisticLossOp, Real x, Real target) {
  return x * (choose(x >= 0, x.constant(1), x.constant(0)) - target) + softplusExcess(x);
}

Real formula(ClampOp, Real x, Real low, Real high) {
  Real raised = choose(isNan(low), low, choose(x < low, low, x));
  return choose(isNan(high), high, choose(high < raised, high, raised));
}

Real formula(PowOp, Real x, Real y) {
  using llvm::PatternMatch::m_SpecificFP;
  using llvm::PatternMatch::match;
  if (match(y.value, m_SpecificFP(1)))
    return x;
  return match(y.value, m_SpecificFP(2)) ? x * x : math("pow", x, y);
}

Real formula(AbsOp, Real x) { return abs(x); }
Real formula(NegateOp, Real x) { return -x; }
Real formula(SquareOp, Real x) { return x * x; }
Real formula(SqrtOp, Real x) { return sqrt(x); }
Real formula(RsqrtOp, Real x) { return 1 / sqrt(x); }
Real formula(ExpOp, Real x) { return math("exp", x); }
Real formula(Expm1Op, Real x) { return math("expm1", x); }
Real formula(LogOp, Real x) { return math("log", x); }
Real formula(Log1pOp, Real x) { return math("log1p", x); }
Real formula(SinOp, Real x) { return math("sin", x); }
Real formula(CosOp, Real x) { return math("cos", x); }
Real formula(TanOp, Real x) { return math("tan", x); }
Real formula(AsinOp, Real x) { return math("asin", x); }
Real formula(AcosOp, Real x) { return math("acos", x); }
Real formula(AtanOp, Real x) { return math("atan", x); }
Real formula(SinhOp, Real x) { return math("sinh", x); }
Real formula(CoshOp, Real x) { return math("cosh", x); }
Real formula(TanhOp, Real x) { return math("tanh", x); }
Real formula(AsinhOp, Real x) { return math("asinh", x); }
Real formula(AcoshOp, Real x) { return math("acosh", x); }
Real formula(AtanhOp, Real x) { return math("atanh", x); }
Real formula(ErfOp, Real x) { return math("erf", x); }
Real formula(ReluOp, Real x) { return relu(x); }
Real formula(Relu6Op, Real x) { return choose(x >= 6, x.constant(6), relu(x)); }
Real formula(LeakyReluOp op, Real x) { return choose(x <= 0, op.getSlope() * x, x); }
Real formula(EluOp op, Real x) { return choose(x <= 0, op.getAlpha() * math("expm1", x), x); }
Real formula(SoftplusOp, Real x) { return relu(x) + softplusExcess(x); }
Real formula(SigmoidOp, Real x) { return sigmoid(x); }
Real formula(NormalCdfOp, Real x) { return math("normcdf", x); }
Real formula(FloorOp, Real x) { return intrinsic(id::floor, x); }
Real formula(CeilOp, Real x) { return intrinsic(id::ceil, x); }
Real formula(RoundOp, Real x) { return intrinsic(id::roundeven, x); }
Real formula(OneOf<ConjOp, RealOp> auto, Real x) { return x; }
Real formula(ImagOp, Real x) { return x.constant(0); }

Real formula(SignOp, Real x) {
  return choose(x > 0, x.constant(1), choose(x < 0, x.constant(-1), abs(x)));
}

Real formula(GeluOp op, Real x) {
  return x * (op.getApproximate() ? sigmoid(x * (kGeluLinear + kGeluCubic * (x * x)))
                                  : math("normcdf", x));
}

} // namespace

Lanes emitReal(Target &target, Operation *op, ArrayRef<Lanes> operands) {
  using enum Domain;
  return applyFormula<All, Numbers, Ordered, Inexact, Floats>(
      op, operands, [&](Lanes lanes) { return Real{&target, lanes.value}; },
      [&](auto... arguments) { return Lanes{operands[0].dtype, formula(arguments...).value}; });
}

} // namespace sparse_mlir::compiler
