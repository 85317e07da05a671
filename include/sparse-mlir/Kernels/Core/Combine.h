// The ways to reduce values of an accumulator type, for host and device code alike.
#pragma once

#include "sparse-mlir/Support/Scalar.h"

#include <limits>

namespace sparse_mlir::kernels {

struct Sum {
  template <class T>
  SPARSE_INLINE static T identity() {
    return T{};
  }
  template <class T>
  SPARSE_INLINE T operator()(T a, T b) const {
    return static_cast<T>(a + b);
  }
};

/// The maximum or the minimum. NaN propagates.
template <bool kIsMax>
struct Extreme {
  template <class T>
  SPARSE_INLINE static T identity() {
    using Limits = std::numeric_limits<T>;
    if constexpr (std::is_same_v<T, Bool>)
      return Bool(!kIsMax);
    else if constexpr (Limits::has_infinity)
      return kIsMax ? -Limits::infinity() : Limits::infinity();
    else
      return kIsMax ? Limits::min() : Limits::max();
  }
  template <class T>
  SPARSE_INLINE T operator()(T a, T b) const {
    T better = (kIsMax ? a < b : b < a) ? b : a;
    if constexpr (std::is_floating_point_v<T>)
      return std::isnan(b) ? b : better;
    else
      return better;
  }
};

using Max = Extreme<true>;
using Min = Extreme<false>;

/// Whether `argmax` prefers `a` to `b`, whatever their positions. NaN counts as the largest.
template <class T>
SPARSE_INLINE bool beats(T a, T b) {
  if constexpr (std::is_floating_point_v<T>)
    return b < a || (std::isnan(a) && !std::isnan(b));
  else
    return b < a;
}

} // namespace sparse_mlir::kernels
