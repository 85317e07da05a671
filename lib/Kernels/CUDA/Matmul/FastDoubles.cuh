// What the products of `f32` on the `f64` tensor cores share.
#pragma once

#include "Kernels/CUDA/Core/Pack.cuh"
#include "sparse-mlir/Kernels/Core/Backend.h"

namespace sparse_mlir::kernels::cuda {

/// Whether this GPU's `f64` tensor cores are as fast as its `f32` units.
bool hasFastDoubles();

inline bool isAligned(const void *data) {
  return reinterpret_cast<uintptr_t>(data) % sizeof(Pack<float>) == 0;
}

/// See `GemmProblem::lhsRows`. Of a wider index, the low half is enough.
__device__ __forceinline__ int storedRow(Array rows, int position) {
  int64_t word = rows.dtype == DType::I32 ? position : int64_t{2} * position;
  return rows.data ? __ldg(static_cast<const int *>(rows.data) + word) : position;
}

/// Adds a product `[16, 8] x [8, 8]` to `sums`. Lane `4 g + t` has the rows `g` and `g + 8` of
/// `lhs` in turn, at the depths `t` and then `t + 4`; column `g` of `rhs` at those depths; and the
/// columns `2 t` and `2 t + 1` of the sums, in row `g` and then `g + 8`.
__device__ __forceinline__ void multiplyDoubles([[maybe_unused]] const double (&lhs)[4],
                                                [[maybe_unused]] const double (&rhs)[2],
                                                [[maybe_unused]] double (&sums)[4]) {
#if __CUDA_ARCH__ >= 900
  asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
      : "d"(lhs[0]), "d"(lhs[1]), "d"(lhs[2]), "d"(lhs[3]), "d"(rhs[0]), "d"(rhs[1]));
#endif
}

/// Adds four outer products, of whose factors lane `4 g + t` has pack `g` of number `t`. The order
/// of rows and of columns is free. So element `k` of a pack of `rhs` goes to tile `k` across, and
/// the elements `2 i` and `2 i + 1` of `lhs` to tile `i` down.
template <int kLhs, int kRhs>
__device__ __forceinline__ void
addOuterProducts([[maybe_unused]] Pack<float, kLhs> lhs, [[maybe_unused]] Pack<float, kRhs> rhs,
                 [[maybe_unused]] double (&sums)[kLhs / 2][kRhs][4]) {
#if __CUDA_ARCH__ >= 900
#pragma unroll
  for (int down = 0; down < kLhs / 2; ++down)
#pragma unroll
    for (int across = 0; across < kRhs; ++across) {
      double (&tile)[4] = sums[down][across];
      asm("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 {%0, %1, %2, %3}, {%4, %5}, {%6}, "
          "{%0, %1, %2, %3};"
          : "+d"(tile[0]), "+d"(tile[1]), "+d"(tile[2]), "+d"(tile[3])
          : "d"(double{lhs[2 * down]}), "d"(double{lhs[2 * down + 1]}), "d"(double{rhs[across]}));
    }
#endif
}

} // namespace sparse_mlir::kernels::cuda
