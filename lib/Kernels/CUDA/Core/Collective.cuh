// Reductions across threads, in an order that the lane and warp numbers fix.
#pragma once

#include "Launch.cuh"
#include "sparse-mlir/Kernels/Core/Combine.h"

namespace sparse_mlir::kernels::cuda {

/// `value` with each of its words passed through `shuffle`, for any type.
template <class T, class Shuffle>
__device__ __forceinline__ T shuffleWords(T value, Shuffle shuffle) {
  unsigned words[(sizeof(T) + 3) / 4] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (unsigned &word : words)
    word = shuffle(word);
  memcpy(&value, words, sizeof(T));
  return value;
}

/// The value of the lane whose number differs by the bits of `distance`.
template <class T>
__device__ __forceinline__ T shuffleXor(T value, int distance, unsigned mask = kFullWarp) {
  return shuffleWords(value, [=](unsigned word) { return __shfl_xor_sync(mask, word, distance); });
}

/// The value of the lane that has this number in each aligned run of `width`.
template <class T>
__device__ __forceinline__ T shuffleFrom(T value, int lane, int width = kWarpSize) {
  return shuffleWords(value,
                      [=](unsigned word) { return __shfl_sync(kFullWarp, word, lane, width); });
}

/// Reduces each aligned run of `width` lanes, a power of two, and gives all of them the result.
/// Every lane in `mask` must call it.
template <class T, class Combine>
__device__ __forceinline__ T warpReduce(T value, Combine combine, int width = kWarpSize,
                                        unsigned mask = kFullWarp) {
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    if (distance < width)
      value = combine(value, shuffleXor(value, distance, mask));
  return value;
}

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
