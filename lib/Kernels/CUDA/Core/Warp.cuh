// Every operation across the lanes of a warp. No other file names a warp intrinsic, so a port to
// another GPU starts here. Unless a function takes a mask, the whole warp must call it together.
#pragma once

#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels::cuda {

constexpr int kWarpSize = 32;

/// A bit for each lane.
using LaneMask = unsigned;
constexpr LaneMask kFullWarp = 0xFFFFFFFF;

__device__ __forceinline__ int laneNumber() { return threadIdx.x % kWarpSize; }

__device__ __forceinline__ LaneMask lanesBelow(int lane) { return (LaneMask{1} << lane) - 1; }
__device__ __forceinline__ LaneMask lanesUpToOwn() {
  return kFullWarp >> (kWarpSize - 1 - laneNumber());
}
/// The lanes at the multiples of `1 << shift`, for a shift of at most 2.
__device__ __forceinline__ LaneMask everyNthLane(int shift) {
  return shift == 0 ? kFullWarp : shift == 1 ? 0x55555555 : 0x11111111;
}

__device__ __forceinline__ int countLanes(LaneMask lanes) { return __popc(lanes); }
/// These two give -1 for an empty mask.
__device__ __forceinline__ int firstLane(LaneMask lanes) { return __ffs(lanes) - 1; }
__device__ __forceinline__ int lastLane(LaneMask lanes) { return kWarpSize - 1 - __clz(lanes); }
/// `n` counts from 1.
__device__ __forceinline__ unsigned nthLane(LaneMask lanes, int n) { return __fns(lanes, 0, n); }

__device__ __forceinline__ void warpSync(LaneMask lanes = kFullWarp) { __syncwarp(lanes); }
__device__ __forceinline__ bool warpAny(bool holds) { return __any_sync(kFullWarp, holds); }
__device__ __forceinline__ LaneMask warpBallot(bool holds) {
  return __ballot_sync(kFullWarp, holds);
}
/// The lanes that have the same value as this one.
__device__ __forceinline__ LaneMask warpMatch(int value, LaneMask lanes = kFullWarp) {
  return __match_any_sync(lanes, value);
}

__device__ __forceinline__ int warpSum(int value) { return __reduce_add_sync(kFullWarp, value); }
__device__ __forceinline__ int warpMin(int value) { return __reduce_min_sync(kFullWarp, value); }
__device__ __forceinline__ int warpMax(int value) { return __reduce_max_sync(kFullWarp, value); }
__device__ __forceinline__ unsigned warpOr(unsigned bits) {
  return __reduce_or_sync(kFullWarp, bits);
}

/// The value of the lane that has this number in the caller's aligned group of `width` lanes.
template <class T>
__device__ __forceinline__ T shuffleFrom(T value, int lane, int width = kWarpSize,
                                         LaneMask lanes = kFullWarp) {
  return __shfl_sync(lanes, value, lane, width);
}
/// The value of the lane whose number differs by the bits of `distance`.
template <class T>
__device__ __forceinline__ T shuffleXor(T value, int distance) {
  return __shfl_xor_sync(kFullWarp, value, distance);
}
/// The value of the lane `distance` below this one, or its own if there is none.
template <class T>
__device__ __forceinline__ T shuffleUp(T value, int distance) {
  return __shfl_up_sync(kFullWarp, value, distance);
}

/// Those three take built-in numbers. The shuffles below move any type, 32 bits at a time.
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
template <class T>
__device__ __forceinline__ T shuffleWordsFrom(T value, int lane, int width = kWarpSize) {
  return shuffleWords(value, [=](unsigned word) { return shuffleFrom(word, lane, width); });
}
template <class T>
__device__ __forceinline__ T shuffleWordsXor(T value, int distance) {
  return shuffleWords(value, [=](unsigned word) { return shuffleXor(word, distance); });
}

/// A butterfly reduction of each aligned group of `width` lanes, a power of two. All get the
/// result.
template <class T, class Combine>
__device__ __forceinline__ T warpReduce(T value, Combine combine, int width = kWarpSize) {
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2)
    if (distance < width)
      value = combine(value, shuffleWordsXor(value, distance));
  return value;
}

/// The sum over the lanes up to and including this one.
template <class Integer>
__device__ __forceinline__ Integer warpPrefixSum(Integer value) {
#pragma unroll
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    Integer before = shuffleUp(value, distance);
    value += laneNumber() >= distance ? before : 0;
  }
  return value;
}

/// Loads four 8 x 8 matrices of 16-bit elements from shared memory, for the tensor cores. Each lane
/// points to one of their rows.
template <bool kTransposes>
__device__ __forceinline__ uint4 loadFragments(const void *row) {
  auto address = static_cast<unsigned>(__cvta_generic_to_shared(row));
  uint4 words;
  if constexpr (kTransposes)
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "r"(address));
  else
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(words.x), "=r"(words.y), "=r"(words.z), "=r"(words.w)
                 : "r"(address));
  return words;
}

/// The bits of an `f32`, rounded to the nearest TF32. The tensor cores would only truncate them.
__device__ __forceinline__ unsigned roundToTf32(unsigned bits) {
  asm("cvt.rna.tf32.f32 %0, %1;" : "=r"(bits) : "f"(__uint_as_float(bits)));
  return bits;
}

#define SPARSE_MMA(depth, type)                                                                    \
  asm volatile("mma.sync.aligned.m16n8" depth ".row.col.f32." type "." type ".f32 "                \
               "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"                   \
               : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])                        \
               : "r"(lhs.x), "r"(lhs.y), "r"(lhs.z), "r"(lhs.w), "r"(upper), "r"(lower))

/// Adds `[16, 16] x [16, 8]` elements of a half type to `sums`, on the tensor cores. With `f32`,
/// which is rounded to TF32, the depth is 8.
template <class T>
__device__ __forceinline__ void multiplyFragments(uint4 lhs, unsigned upper, unsigned lower,
                                                  float (&sums)[4]) {
  if constexpr (std::is_same_v<T, Half>) {
    SPARSE_MMA("k16", "f16");
  } else if constexpr (std::is_same_v<T, BFloat16>) {
    SPARSE_MMA("k16", "bf16");
  } else {
    lhs = {roundToTf32(lhs.x), roundToTf32(lhs.y), roundToTf32(lhs.z), roundToTf32(lhs.w)};
    upper = roundToTf32(upper);
    lower = roundToTf32(lower);
    SPARSE_MMA("k8", "tf32");
  }
}
#undef SPARSE_MMA

} // namespace sparse_mlir::kernels::cuda
