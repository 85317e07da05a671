// `norm` and `logsumexp`, whose plain formulas would overflow. Both become elementwise ops and
// sums, and so fuse with the ops around them.
#include "Slices.h"

#include <limits>

namespace sparse_mlir::compiler {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

/// Builds elementwise ops on tensors, with numbers for some operands.
struct Formulas {
  Value number(double value, Value like) const {
    return splitter.constant(value, elementOf(like.getType()));
  }
  Value times(Value x, double factor) const {
    return splitter.map<MultiplyOp>({x, number(factor, x)});
  }
  Value is(Value x, StringRef predicate, double bound) const {
    return splitter.map<CompareOp>({x, number(bound, x)}, splitter.getI1Type(),
                                   splitter.text("predicate", predicate));
  }
  Value choose(Value condition, Value x, Value y) const {
    return splitter.map<SelectOp>({condition, x, y});
  }
  Value withoutGradient(Value x) const { return splitter.make<StopGradientOp>(x.getType(), x); }

  /// For each slice, the sum of `termOf` each of the `parts` of its elements.
  Value sum(ArrayRef<Value> parts, function_ref<Value(Value)> termOf) const {
    Value terms = termOf(parts[0]);
    for (Value part : parts.drop_front())
      terms = splitter.map<AddOp>({terms, termOf(part)});
    return slices.reduce(terms, "sum");
  }
  Value rootOfSquares(ArrayRef<Value> parts, function_ref<Value(Value)> prepare) const {
    return splitter.map<SqrtOp>(
        sum(parts, [&](Value x) { return splitter.map<SquareOp>(prepare(x)); }));
  }

  Splitter &splitter;
  const Slices &slices;
};

/// Blue's method. Beside the plain sum it makes one of the huge elements and one of the tiny ones,
/// both scaled, for when the plain one overflows or underflows.
Value normOfDoubles(const Formulas &f, ArrayRef<Value> parts) {
  auto scaledNorm = [&](StringRef predicate, double bound, double scale) {
    Value root = f.rootOfSquares(parts, [&](Value x) {
      Value counts = f.is(f.splitter.map<AbsOp>(x), predicate, bound);
      return f.times(f.choose(counts, x, f.number(0, x)), scale);
    });
    return f.times(root, 1 / scale);
  };
  Value plain = f.rootOfSquares(parts, [](Value x) { return x; });
  Value ofHuge = scaledNorm("gt", 0x1p400, 0x1p-600);
  Value ofTiny = scaledNorm("lt", 0x1p-400, 0x1p600);
  return f.choose(f.is(plain, "eq", kInfinity), ofHuge,
                  f.choose(f.is(plain, "lt", 0x1p-450), ofTiny, plain));
}

} // namespace

Value normOf(Splitter &splitter, const Slices &slices, Value values) {
  Formulas f{splitter, slices};
  Type real = elementType(splitter.getContext(), realPartOf(describe(values).dtype));
  SmallVector<Value, 2> parts = {values};
  if (isComplex(describe(values).dtype))
    parts = {splitter.map<RealOp>(values, real), splitter.map<ImagOp>(values, real)};
  // An `f64` holds the square of any `f32`.
  auto widened = [&](Value x) { return splitter.convert(x, splitter.getF64Type()); };
  Value root = real.isF64() ? normOfDoubles(f, parts)
                            : splitter.convert(f.rootOfSquares(parts, widened), real);
  // The gradient of `square` would double `x`, which might overflow.
  Value squares = f.sum(parts, [&](Value x) { return splitter.map<MultiplyOp>({x, x}); });
  return splitter.make<KnownRootOp>(root.getType(), {f.withoutGradient(root), squares});
}

Value logSumExpOf(Splitter &splitter, const Slices &slices, Value values) {
  Formulas f{splitter, slices};
  Value largest = slices.reduce(f.withoutGradient(values), "max");
  Value shift =
      f.choose(f.is(splitter.map<AbsOp>(largest), "lt", kInfinity), largest, f.number(0, largest));
  Value spread = slices.spread(shift);
  Value sum = f.sum(
      values, [&](Value x) { return splitter.map<ExpOp>(splitter.map<SubtractOp>({x, spread})); });
  // The logarithm meets no 0, which would bring NaN into the derivatives.
  Value isEmpty = f.is(sum, "eq", 0);
  Value logarithm = splitter.map<LogOp>(f.choose(isEmpty, f.number(1, sum), sum));
  return f.choose(isEmpty, f.number(-kInfinity, sum), splitter.map<AddOp>({logarithm, shift}));
}

} // namespace sparse_mlir::compiler
