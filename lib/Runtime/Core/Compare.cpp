#include "sparse-mlir/Runtime/Core/Compare.h"

#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Core/Format.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <limits>

namespace sparse_mlir::runtime {
namespace {

/// Holds every `i64` exactly.
using Real = long double;
using Number = Complex<Real>;

/// In place of an offset into the values: nothing is stored there.
constexpr int64_t kAbsent = -1;

Number load(const HostValue &value, int64_t offset) {
  if (offset == kAbsent)
    return {0, 0};
  if (!value.values)
    return {1, 0};
  return dispatch(value.values->dtype(), [&]<class T>() -> Number {
    T element = value.values->array().as<T>()[offset];
    if constexpr (kIsComplex<T>)
      return {element.re, element.im};
    else if constexpr (std::is_same_v<T, Bool>)
      return {static_cast<Real>(element.bit), 0};
    else
      return {static_cast<Real>(widen(element)), 0};
  });
}

std::string describe(const HostValue &value, int64_t offset) {
  if (offset == kAbsent)
    return "no entry";
  if (!value.values)
    return "an entry";
  std::string text;
  appendElement(text, value.values->array(), offset);
  return text;
}

Real magnitude(Number number) {
  return number.im == 0 ? std::fabs(number.re) : std::hypot(number.re, number.im);
}

bool isNan(Number number) { return std::isnan(number.re) || std::isnan(number.im); }

/// Walks a value in row-major order, in blocks that have `rank` coordinates.
class Cursor {
public:
  Cursor(const HostValue &value, int rank)
      : entries_(value), inner_(value.shape.slice(entries_.rank(), rank)),
        blocksPerEntry_(inner_.elements()), end_(entries_.count() * blocksPerEntry_) {
    advance();
  }

  bool isDone() const { return block_ == end_; }
  const Shape &position() const { return position_; }
  int64_t block() const { return block_; }
  bool precedes(const Cursor &other) const {
    return !isDone() &&
           (other.isDone() || std::ranges::lexicographical_compare(position_, other.position_));
  }

  void advance() {
    if (++block_ != end_)
      position_ =
          entries_.position(block_ / blocksPerEntry_) + unravel(block_ % blocksPerEntry_, inner_);
  }

private:
  Entries entries_;
  Shape inner_;
  int64_t blocksPerEntry_;
  int64_t end_;
  int64_t block_ = -1;
  Shape position_;
};

struct Tolerance {
  double absolute, relative;

  /// The distance between two numbers, or 0 if they are close.
  Real violation(Number got, Number want) const {
    if (got == want || (isNan(got) && isNan(want)))
      return 0;
    Real distance = magnitude(got - want);
    if (!std::isfinite(distance))
      return std::numeric_limits<Real>::infinity();
    return distance > absolute + relative * magnitude(want) ? distance : 0;
  }
};

} // namespace

std::optional<std::string> findMismatch(const HostValue &got, const HostValue &want, double atol,
                                        double rtol) {
  if (got.shape != want.shape)
    return describeOtherShapes(got.shape, want.shape);
  Comparison comparison =
      compareElements(got, want, atol, rtol, [](Shape position) { return position; });
  return comparison.mismatches > 0 ? std::optional(comparison.describe()) : std::nullopt;
}

std::string describeOtherShapes(const Shape &got, const Shape &want) {
  return concat("the shapes differ: got ", got, ", expected ", want);
}

Comparison compareElements(const HostValue &got, const HostValue &want, double atol, double rtol,
                           FunctionRef<Shape(Shape)> inWhole) {
  int rank = std::max(Entries(got).rank(), Entries(want).rank());
  Shape block = got.shape.from(rank);
  int64_t blockSize = block.elements();
  Tolerance tolerance{atol, rtol};
  Comparison result;
  int64_t worstInGot = kAbsent, worstInWant = kAbsent;
  for (Cursor left(got, rank), right(want, rank); !left.isDone() || !right.isDone();) {
    bool inGot = !right.precedes(left);
    bool inWant = !left.precedes(right);
    for (int64_t element = 0; element < blockSize; ++element, ++result.compared) {
      int64_t gotOffset = inGot ? left.block() * blockSize + element : kAbsent;
      int64_t wantOffset = inWant ? right.block() * blockSize + element : kAbsent;
      Real distance = tolerance.violation(load(got, gotOffset), load(want, wantOffset));
      result.mismatches += distance > 0 ? 1 : 0;
      if (distance == 0 || distance < result.distance)
        continue;
      Shape position = inWhole((inGot ? left : right).position() + unravel(element, block));
      if (distance == result.distance &&
          !std::ranges::lexicographical_compare(position, result.position))
        continue;
      result.distance = distance;
      result.position = position;
      worstInGot = gotOffset;
      worstInWant = wantOffset;
    }
    if (inGot)
      left.advance();
    if (inWant)
      right.advance();
  }
  result.values =
      concat("got ", describe(got, worstInGot), ", expected ", describe(want, worstInWant));
  return result;
}

std::string Comparison::describe() const {
  if (position.rank() == 0)
    return values;
  return concat(mismatches, " of ", compared, " elements differ; the worst is at ",
                formatPosition(position), ": ", values);
}

} // namespace sparse_mlir::runtime
