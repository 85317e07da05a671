// Reductions across a block or a grid, in an order that the threads' numbers fix.
#pragma once

#include "Launch.cuh"
#include "sparse-mlir/Kernels/Core/Combine.h"

namespace sparse_mlir::kernels::cuda {

/// Gives every thread the result. The block is one-dimensional and made of whole warps, and all its
/// threads must call it; they may call it again at once.
template <class T, class Combine>
__device__ __forceinline__ T blockReduce(T value, Combine combine) {
  __shared__ T ofWarps[kWarpSize];
  value = warpReduce(value, combine);
  if (threadIdx.x % kWarpSize == 0)
    ofWarps[threadIdx.x / kWarpSize] = value;
  __syncthreads();
  value = ofWarps[0];
  for (unsigned warp = 1; warp < blockDim.x / kWarpSize; ++warp)
    value = combine(value, ofWarps[warp]);
  __syncthreads();
  return value;
}

/// Whether this block is the last of `blockCount` to get here, and so sees what the others wrote;
/// all its threads must call it. `arrivals` starts at 0 and is left at 0. It may be a global
/// variable, passed through `addressOfGlobal`.
__device__ __forceinline__ bool isLastToArrive(unsigned *arrivals, unsigned blockCount) {
  __syncthreads();
  bool isLast = false;
  if (threadIdx.x == 0) {
    __threadfence();
    isLast = atomicInc(arrivals, blockCount - 1) == blockCount - 1;
    __threadfence();
  }
  return __syncthreads_or(isLast);
}

} // namespace sparse_mlir::kernels::cuda
