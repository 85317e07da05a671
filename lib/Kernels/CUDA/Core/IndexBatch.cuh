#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::kernels::cuda {

/// Replaces each position by the index there; a null array leaves them. Branching on the width once
/// lets all the loads be in flight together.
template <int kCount>
__device__ __forceinline__ void lookUp(IndexArray indices, int64_t (&positions)[kCount]) {
  auto readFrom = [&](const auto *data) {
#pragma unroll
    for (int64_t &position : positions)
      position = __ldg(data + position);
  };
  if (!indices)
    return;
  if (indices.array.dtype == DType::I32)
    readFrom(static_cast<const int32_t *>(indices.array.data));
  else
    readFrom(static_cast<const int64_t *>(indices.array.data));
}

} // namespace sparse_mlir::kernels::cuda
