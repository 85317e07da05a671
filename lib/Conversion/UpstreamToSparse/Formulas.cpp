#include "Formulas.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "llvm/ADT/StringMap.h"

#include <numbers>

namespace sparse_mlir::compiler::upstream {
namespace {

/// A tensor, with operators. On `i1`, `+` is OR and `*` is AND.
struct Term {
  Type element() const { return importedElement(value.getType()); }
  unsigned width() const { return element().getIntOrFloatBitWidth(); }
  bool isFlag() const { return element().isInteger(1); }

  Term with(Value other) const { return {emit, other}; }
  Term integer(int64_t number) const { return with(emit->integer(number, element())); }
  Term real(double number) const { return with(emit->real(number, element())); }
  Term bit(unsigned which) const { return integer(static_cast<int64_t>(uint64_t{1} << which)); }
  Term to(Type type) const { return with(emit->convert(value, type)); }
  Term operator()(StringRef name) const { return with(emit->apply(name, value)); }
  Term operator()(StringRef name, Term y) const {
    return with(emit->apply(name, {value, y.value}));
  }
  Term is(StringRef predicate, Term y) const {
    return with(
        emit->apply("compare", {value, y.value}, {{"predicate", emit->getStringAttr(predicate)}}));
  }
  Term isNegative() const { return is("lt", integer(0)); }
  Term choose(Term yes, Term no) const {
    return with(emit->apply("select", {value, yes.value, no.value}));
  }

  Term operator+(Term y) const { return (*this)("add", y); }
  Term operator-(Term y) const { return (*this)("subtract", y); }
  Term operator*(Term y) const { return (*this)("multiply", y); }
  Term operator/(Term y) const { return (*this)("divide", y); }
  Term operator-() const { return (*this)("negate"); }
  Term operator!() const { return is("eq", integer(0)); }

  Emitter *emit = nullptr;
  Value value;
};

/// Integers whose signed order is the unsigned order of `x`, and the other way round.
Term unsignedOrder(Term x) { return x.isFlag() ? x : x + x.bit(x.width() - 1); }
Term signedOrder(Term x) { return x.isFlag() ? !x : x; }
Term isBelow(Term x, Term y) { return unsignedOrder(x).is("lt", unsignedOrder(y)); }

Term fromSigned(Term x, Type type) {
  if (x.element() == type)
    return x;
  if (x.isFlag())
    return -x.to(type);
  if (!x.element().isInteger() || !type.isInteger() || type.getIntOrFloatBitWidth() > x.width())
    return x.to(type);
  // `cast` saturates. A product wraps, and so drops the high bits.
  Term shift = x.bit(x.width() - type.getIntOrFloatBitWidth());
  return (type.isInteger(1) ? x * shift : x * shift / shift).to(type);
}

Term fromUnsigned(Term x, Type type) {
  if (x.isFlag())
    return x.to(type);
  if (type.isInteger() && type.getIntOrFloatBitWidth() <= x.width())
    return fromSigned(x, type);
  bool isWidest = x.width() == 64;
  Term wide = x.to(isWidest ? Type(x.emit->getF64Type()) : x.emit->getI64Type());
  Term range = isWidest ? wide.real(0x1p64) : wide.bit(x.width());
  return x.isNegative().choose(wide + range, wide).to(type);
}

Term toUnsigned(Term x, Type type) {
  Term wide = x.to(x.emit->getF64Type());
  Term wrapped = wide.is("ge", wide.real(0x1p63)).choose(wide - wide.real(0x1p64), wide);
  return fromSigned(wrapped.to(x.emit->getI64Type()), type);
}

/// The quotient, moved by `step` if it was rounded the other way.
Term roundedQuotient(Term x, Term y, int step) {
  Term quotient = x / y;
  Term rest = x - quotient * y;
  Term moves =
      rest.is("ne", x.integer(0)) * rest.isNegative().is(step < 0 ? "ne" : "eq", y.isNegative());
  return moves.choose(quotient + x.integer(step), quotient);
}

/// Half of `x` is never negative, so a signed division gives all but the last bit.
Term unsignedQuotient(Term x, Term y) {
  Term half = roundedQuotient(x, x.integer(2), -1);
  half = half.isNegative().choose(half + x.bit(x.width() - 1), half);
  Term most = y.isNegative().choose(x.integer(0), half / y * x.integer(2));
  return isBelow(x - most * y, y).choose(most, most + x.integer(1));
}

Term powerOfTwo(Term exponent) { return exponent.integer(2)("pow", exponent); }

Term shiftRight(Term x, Term y) {
  Term all = x.isNegative().choose(x.integer(-1), x.integer(0));
  return y.is("eq", y.integer(x.width() - 1)).choose(all, roundedQuotient(x, powerOfTwo(y), -1));
}

/// The bits that both have. A product moves each in turn to the sign's place.
Term commonBits(Term x, Term y) {
  if (x.isFlag())
    return x * y;
  Term common = x.integer(0);
  for (unsigned place = 0; place < x.width(); ++place) {
    Term shift = x.bit(x.width() - 1 - place);
    Term both = (x * shift).isNegative() * (y * shift).isNegative();
    common = both.choose(common + x.bit(place), common);
  }
  return common;
}

Term ignoringNan(StringRef name, Term x, Term y) {
  return x("isnan").choose(y, y("isnan").choose(x, x(name, y)));
}

Term truncated(Term x) { return x.isNegative().choose(x("ceil"), x("floor")); }

/// Halves go away from 0.
Term rounded(Term x) {
  Term whole = truncated(x);
  Term away = x.isNegative().choose(whole - x.real(1), whole + x.real(1));
  return (x - whole)("abs").is("ge", x.real(0.5)).choose(away, whole);
}

/// True of -0 too.
Term hasSign(Term x) { return x.isNegative() + (x.real(1) / x).isNegative(); }

Term compare(arith::CmpIOp op, Term x, Term y) {
  StringRef predicate = stringifyCmpIPredicate(op.getPredicate());
  if (predicate.consume_front("u"))
    return unsignedOrder(x).is(predicate, unsignedOrder(y));
  predicate.consume_front("s");
  return signedOrder(x).is(predicate, signedOrder(y));
}

Term compare(arith::CmpFOp op, Term x, Term y) {
  StringRef predicate = stringifyCmpFPredicate(op.getPredicate());
  Term unordered = x("isnan") + y("isnan");
  if (predicate == "true" || predicate == "false")
    return unordered.is(predicate == "true" ? "eq" : "ne", unordered);
  if (predicate == "ord" || predicate == "uno")
    return predicate == "uno" ? unordered : !unordered;
  Term holds = x.is(predicate.drop_front(), y);
  if (predicate.starts_with("u"))
    return holds + unordered;
  return predicate == "one" ? holds * !unordered : holds;
}

Term complexOf(Term real, Term imaginary, Type type) {
  Emitter &emit = *real.emit;
  Attribute unit = emit.getArrayAttr(
      {emit.getFloatAttr(real.element(), 0.0), emit.getFloatAttr(real.element(), 1.0)});
  return real.to(type) + imaginary.to(type) * real.with(emit.constant(unit, type));
}

/// The operand of which `op` is the `relu`, an op that fuses with the product before it.
std::optional<unsigned> rectified(Operation *op) {
  auto isZeroAt = [](Operation *user, unsigned which) {
    return isZero(constantOf(user->getOperand(which)));
  };
  if (isa<arith::MaximumFOp>(op) && (isZeroAt(op, 0) || isZeroAt(op, 1)))
    return isZeroAt(op, 1) ? 0 : 1;
  auto test =
      isa<arith::SelectOp>(op) ? op->getOperand(0).getDefiningOp<arith::CmpFOp>() : arith::CmpFOp();
  if (test && test.getPredicate() == arith::CmpFPredicate::UGT &&
      test.getLhs() == op->getOperand(1) && isZeroAt(test, 1) && isZeroAt(op, 2))
    return 1;
  return std::nullopt;
}

struct Call {
  Term x, y, z;
  Type result;
};
using Formula = Term (*)(const Call &);

#define FORMULA(name, expression)                                                                  \
  {name, [](const Call &call) -> Term {                                                            \
     [[maybe_unused]] const auto &[x, y, z, result] = call;                                        \
     return expression;                                                                            \
   }}

Formula formulaOf(StringRef name) {
  static const llvm::StringMap<Formula> formulas = {
      FORMULA("arith.addi", x.is("ne", y)),
      FORMULA("arith.subi", x.is("ne", y)),
      FORMULA("arith.andi", commonBits(x, y)),
      FORMULA("arith.ori", x.isFlag() ? x + y : x + y - commonBits(x, y)),
      FORMULA("arith.xori", x.isFlag() ? x.is("ne", y) : x + y - commonBits(x, y) * x.integer(2)),
      FORMULA("arith.shli", x * powerOfTwo(y)),
      FORMULA("arith.shrsi", shiftRight(x, y)),
      FORMULA("arith.shrui", unsignedQuotient(x, powerOfTwo(y))),
      FORMULA("arith.divui", unsignedQuotient(x, y)),
      FORMULA("arith.floordivsi", roundedQuotient(x, y, -1)),
      FORMULA("arith.ceildivsi", roundedQuotient(x, y, 1)),
      FORMULA("arith.remsi", x - x / y * y),
      FORMULA("arith.remui", x - unsignedQuotient(x, y) * y),
      FORMULA("arith.maxsi", x * y),
      FORMULA("arith.minsi", x + y),
      FORMULA("arith.maxui", isBelow(x, y).choose(y, x)),
      FORMULA("arith.minui", isBelow(x, y).choose(x, y)),
      FORMULA("arith.maxnumf", ignoringNan("maximum", x, y)),
      FORMULA("arith.minnumf", ignoringNan("minimum", x, y)),
      FORMULA("arith.extf", x.to(result)),
      FORMULA("arith.truncf", x.to(result)),
      FORMULA("arith.fptosi", x.to(result)),
      FORMULA("arith.fptoui", toUnsigned(x, result)),
      FORMULA("arith.extsi", fromSigned(x, result)),
      FORMULA("arith.trunci", fromSigned(x, result)),
      FORMULA("arith.index_cast", fromSigned(x, result)),
      FORMULA("arith.sitofp", fromSigned(x, result)),
      FORMULA("arith.extui", fromUnsigned(x, result)),
      FORMULA("arith.index_castui", fromUnsigned(x, result)),
      FORMULA("arith.uitofp", fromUnsigned(x, result)),
      FORMULA("math.fma", x * y + z),
      FORMULA("math.fpowi", x("pow", y.to(result))),
      FORMULA("math.exp2", x.real(2)("pow", x)),
      FORMULA("math.log2", x("log") / x.real(std::numbers::ln2)),
      FORMULA("math.log10", x("log") / x.real(std::numbers::ln10)),
      FORMULA("math.trunc", truncated(x)),
      FORMULA("math.round", rounded(x)),
      FORMULA("math.copysign", hasSign(y).choose(-x("abs"), x("abs"))),
      FORMULA("math.atan2", x("atan2", y)),
      FORMULA("math.clampf", x("minimum", z)("maximum", y)),
      FORMULA("math.isinf", x("abs").is("eq", x.real(INFINITY))),
      FORMULA("math.isfinite", x("abs").is("lt", x.real(INFINITY))),
      FORMULA("complex.angle", x("imag")("atan2", x("real"))),
      FORMULA("complex.sign", x("sign")),
      FORMULA("complex.create", complexOf(x, y, result)),
      FORMULA("complex.eq", x.is("eq", y)),
      FORMULA("complex.neq", x.is("ne", y)),
  };
  return formulas.lookup(name);
}

} // namespace

StringRef counterpartOf(Operation *op) {
  static const llvm::StringMap<StringRef> renamed = {
      {"arith.addf", "add"},         {"arith.addi", "add"},       {"arith.subf", "subtract"},
      {"arith.subi", "subtract"},    {"arith.mulf", "multiply"},  {"arith.muli", "multiply"},
      {"arith.divf", "divide"},      {"arith.divsi", "divide"},   {"arith.negf", "negate"},
      {"arith.maximumf", "maximum"}, {"arith.maxsi", "maximum"},  {"arith.minimumf", "minimum"},
      {"arith.minsi", "minimum"},    {"arith.select", "select"},  {"math.absf", "abs"},
      {"math.absi", "abs"},          {"math.powf", "pow"},        {"math.ipowi", "pow"},
      {"math.roundeven", "round"},   {"complex.sub", "subtract"}, {"complex.mul", "multiply"},
      {"complex.div", "divide"},     {"complex.neg", "negate"},   {"complex.re", "real"},
      {"complex.im", "imag"}};
  static constexpr std::array<StringRef, 26> kSameName = {
      "abs",   "acos", "acosh", "add", "asin", "asinh", "atan",  "atanh", "ceil",
      "conj",  "cos",  "cosh",  "erf", "exp",  "expm1", "floor", "isnan", "log",
      "log1p", "pow",  "rsqrt", "sin", "sinh", "sqrt",  "tan",   "tanh"};
  StringRef dialect = op->getName().getDialectNamespace();
  if ((dialect == "math" || dialect == "complex") &&
      llvm::is_contained(kSameName, op->getName().stripDialect()))
    return op->getName().stripDialect();
  // For `arith` an `i1` wraps and may be -1. For us it adds as OR, and is 0 or 1.
  if (isa<arith::AddIOp, arith::SubIOp, arith::MaxSIOp, arith::MinSIOp>(op) &&
      elementOf(op->getResultTypes()[0]).isInteger(1))
    return {};
  return renamed.lookup(op->getName().getStringRef());
}

Value formula(Emitter &emit, Operation *op, ValueRange operands) {
  if (std::optional<unsigned> input = rectified(op))
    return emit.apply("relu", operands[*input]);
  if (StringRef name = counterpartOf(op); !name.empty())
    return emit.apply(name, operands);
  auto term = [&](size_t which) {
    return Term{&emit, which < operands.size() ? operands[which] : Value()};
  };
  if (auto comparison = dyn_cast<arith::CmpIOp>(op))
    return compare(comparison, term(0), term(1)).value;
  if (auto comparison = dyn_cast<arith::CmpFOp>(op))
    return compare(comparison, term(0), term(1)).value;
  if (auto narrowing = dyn_cast<arith::TruncFOp>(op))
    if (auto mode = narrowing.getRoundingmode();
        mode && mode != arith::RoundingMode::to_nearest_even)
      fail("cannot be imported with a rounding mode other than to_nearest_even");
  Formula found = formulaOf(op->getName().getStringRef());
  if (!found)
    fail("cannot be imported: no elementwise op of sparse has its meaning");
  return found({term(0), term(1), term(2), importedElement(op->getResultTypes()[0])}).value;
}

Value convertSigned(Emitter &emit, Value value, Type element) {
  return fromSigned({&emit, value}, importedElement(element)).value;
}

Value floorDivide(Emitter &emit, Value a, Value b) {
  return roundedQuotient({&emit, a}, {&emit, b}, -1).value;
}

} // namespace sparse_mlir::compiler::upstream
