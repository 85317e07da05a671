// What the softmax of long rows and of long axes have in common.
#pragma once

#include <limits>
#include <numbers>

namespace sparse_mlir::kernels::cuda {

/// The maximum and the sum of exponentials of a row or a part of it. The gradient has only a sum.
template <class Wide>
struct alignas(2 * sizeof(Wide)) Totals {
  Wide max, sum;

  /// A finite floor under the maximum spares a row of only -Inf the difference of two infinities.
  __device__ static Totals ofNothing() { return {std::numeric_limits<Wide>::lowest(), 0}; }
};

/// A maximum that ignores NaN, which still reaches the result through the sum.
struct Larger {
  template <class Wide>
  __device__ static Wide identity() {
    return Totals<Wide>::ofNothing().max;
  }
  template <class Wide>
  __device__ Wide operator()(Wide a, Wide b) const {
    return fmax(a, b);
  }
};

/// The hardware's fast `exp`. Its error grows with `x - max` no faster than that difference's own.
__device__ __forceinline__ float weightOf(float shifted) {
  float weight;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(weight) : "f"(shifted * std::numbers::log2e_v<float>));
  return weight;
}
__device__ __forceinline__ double weightOf(double shifted) { return exp(shifted); }

struct MergeTotals {
  template <class Value>
  __device__ static Value identity() {
    return Value::ofNothing();
  }
  template <class Wide>
  __device__ Totals<Wide> operator()(Totals<Wide> a, Totals<Wide> b) const {
    Totals<Wide> high = a.max < b.max ? b : a;
    Totals<Wide> low = a.max < b.max ? a : b;
    return {high.max, fma(low.sum, weightOf(low.max - high.max), high.sum)};
  }
};

} // namespace sparse_mlir::kernels::cuda
