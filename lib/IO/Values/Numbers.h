// Converts numbers, as text or binary, to the elements of a type, by one set of rules.
#pragma once

#include "sparse-mlir/Support/Scalar.h"
#include "sparse-mlir/Support/ValueType.h"

#include <optional>
#include <string_view>

namespace sparse_mlir::io {

/// Holds every element of every file without rounding.
using Exact = Complex<long double>;

using Load = Exact (*)(const void *array, int64_t index);

template <class T>
Exact load(const void *array, int64_t index) {
  T element = static_cast<const T *>(array)[index];
  if constexpr (kIsComplex<T>)
    return {element.re, element.im};
  else if constexpr (std::is_same_v<T, Bool>)
    return {element ? 1.0L : 0.0L, 0};
  else
    return {static_cast<long double>(widen(element)), 0};
}

Load loaderOf(DType dtype);
/// The largest finite number of a type, or of its real part.
long double largestOf(DType dtype);

/// Reads such as `-1.5e3`, `+2`, `1D+00`, `nan`, `true` or `(1+2j)`. So that it is rounded only
/// once, the result has the precision of `dtype`. One that is too large for that stays finite.
std::optional<Exact> parseNumber(std::string_view text, DType dtype = DType::F64);

/// Reads a size or an index, which may be written as a float. `what` names it in a failure.
int64_t parseInteger(std::string_view text, std::string_view what);

/// Returns `size`, or fails if it is negative.
int64_t requireSize(int64_t size);

/// Puts numbers in an array of a type's elements. Floats are rounded; losing an imaginary part or a
/// fraction, or overflowing the type, is a failure. For a pattern, all that is not 0 gives 1.
class ElementStore {
public:
  ElementStore(const ValueType &type, void *array);

  void store(Exact number, int64_t index) const { store_(number, array_, index); }
  void parse(std::string_view text, int64_t index) const;
  /// The fast path, for a number in its usual spelling. Returns its end, or null to ask for
  /// `parse`.
  const char *parsePlain(const char *first, const char *last, int64_t index) const {
    return parsePlain_(first, last, array_, index);
  }

private:
  DType dtype_;
  void *array_;
  void (*store_)(Exact, void *, int64_t);
  const char *(*parsePlain_)(const char *, const char *, void *, int64_t);
};

} // namespace sparse_mlir::io
