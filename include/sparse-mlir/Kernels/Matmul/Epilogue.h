#pragma once

#include "sparse-mlir/Kernels/Core/Combine.h"

namespace sparse_mlir::kernels {

/// What a product does to each element of its result before it stores it. It rounds as the separate
/// ops would.
struct Epilogue {
  /// Null, or one element for each position of the result's last dimension.
  const void *bias;
  /// A NaN stays a NaN. It is never set for complex elements.
  bool relu;

  SPARSE_INLINE bool isEmpty() const { return !bias && !relu; }

  template <class T>
  SPARSE_INLINE T apply(Accumulator<T> value, int64_t position) const {
    if (bias)
      value = Sum()(widen(narrow<T>(value)), widen(static_cast<const T *>(bias)[position]));
    if constexpr (!kIsComplex<T>)
      if (relu)
        value = Max()(value, Accumulator<T>{});
    return narrow<T>(value);
  }
};

} // namespace sparse_mlir::kernels
