#pragma once

namespace sparse_mlir::kernels::cuda {

/// In two instructions, for results that end in a half type or in TF32. Its relative error is
/// about `(1 + |x|) / 2^23`, and what would be subnormal is 0.
__device__ __forceinline__ float roughExp(float x) {
  constexpr float kLog2OfE = 1.44269504F;
  float power;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(power) : "f"(x * kLog2OfE));
  return power;
}

} // namespace sparse_mlir::kernels::cuda
