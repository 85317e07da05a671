// From numbers, written or binary, to the elements of a type, by one set of rules.
#pragma once

#include "sparse-mlir/Support/Scalar.h"
#include "sparse-mlir/Support/ValueType.h"

#include <optional>
#include <string_view>

namespace sparse_mlir::io {

/// Holds every element of every file without rounding.
using Exact = Complex<long double>;

/// Reads such as `-1.5e3`, `+2`, `1D+00`, `nan`, `true` or `(1+2j)`. So that it is rounded only
/// once, the result has the precision of `dtype`.
std::optional<Exact> parseNumber(std::string_view text, DType dtype = DType::F64);

/// Reads a size or an index, which may be written as a float. `what` names it in a failure.
int64_t parseInteger(std::string_view text, std::string_view what);

/// Puts numbers in an array of a type's elements. Floats are rounded; losing an imaginary part or a
/// fraction, or overflowing an integer, is a failure. For a pattern, all that is not 0 gives 1.
class ElementStore {
public:
  ElementStore(const ValueType &type, void *array);

  void store(Exact number, int64_t index) const { store_(number, array_, index); }
  void parse(std::string_view text, int64_t index) const;
  /// The quick way for a number in its usual spelling. Returns its end, or null to ask for `parse`.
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
