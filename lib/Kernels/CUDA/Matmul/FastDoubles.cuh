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

} // namespace sparse_mlir::kernels::cuda
