#pragma once

#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

/// How a row is normalised: `(x - center - residual) * factor`. The mean is in two parts, so that a
/// row which lies far from 0 keeps its digits.
template <class Real>
struct Moments {
  /// From the means of `x - center` and of its square, where `center` is about the row's mean.
  SPARSE_INLINE static Moments of(Real center, Real residual, Real square, Real epsilon) {
    Real variance = square - residual * residual;
    return {center, residual, 1 / std::sqrt((variance < 0 ? 0 : variance) + epsilon)};
  }

  SPARSE_INLINE Real normalized(Real x) const { return (x - center - residual) * factor; }

  Real center, residual, factor;
};

} // namespace sparse_mlir::kernels
