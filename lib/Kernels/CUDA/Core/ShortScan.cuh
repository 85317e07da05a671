// Prefix sums in one launch, for work that is bound by its launches. Each block publishes the sum
// of its tile, and adds up those of all the blocks before it, which have started by then.
#pragma once

#include "Collective.cuh"

namespace sparse_mlir::kernels::cuda {

constexpr int kScannedByThread = 8;
constexpr int kScanTile = kBlockSize * kScannedByThread;
/// Beyond this, the blocks would read too many sums of others.
constexpr int64_t kLongestShortScan = int64_t{1024} * kScanTile;

/// How many zeros of scratch `shortScan` needs.
inline int64_t wordsForShortScan(int64_t count) { return ceilDiv(count, kScanTile); }

/// The sum of `value` over the threads before this one. The whole block calls it, and it may not
/// call it again before a barrier.
template <class T>
__device__ __forceinline__ T sumOfEarlierThreads(T value) {
  __shared__ T ofWarps[kWarpSize];
  T upToOwn = warpPrefixSum(value);
  int warp = threadIdx.x / kWarpSize;
  if (laneNumber() == kWarpSize - 1)
    ofWarps[warp] = upToOwn;
  __syncthreads();
  return upToOwn - value + warpReduce(laneNumber() < warp ? ofWarps[laneNumber()] : T{0}, Sum());
}

template <class T, class ValueOf>
__global__ void __launch_bounds__(kBlockSize)
    scanTiles(int count, const __grid_constant__ ValueOf valueOf, volatile uint64_t *ofTiles,
              T *sums) {
  int first = blockIdx.x * kScanTile + threadIdx.x * kScannedByThread;
  T values[kScannedByThread], total = 0;
#pragma unroll
  for (int k = 0; k < kScannedByThread; ++k)
    total += values[k] = first + k < count ? valueOf(first + k) : 0;
  T sum = sumOfEarlierThreads(total);
  // It is one too high, as 0 says that it is not there yet.
  if (threadIdx.x == kBlockSize - 1)
    ofTiles[blockIdx.x] = static_cast<uint64_t>(sum + total) + 1;
  __syncthreads();
  T ofEarlierTiles = 0;
  for (unsigned tile = threadIdx.x; tile < blockIdx.x; tile += kBlockSize) {
    uint64_t published = ofTiles[tile];
    while (published == 0)
      published = ofTiles[tile];
    ofEarlierTiles += static_cast<T>(published - 1);
  }
  sum += blockReduce(ofEarlierTiles, Sum());
#pragma unroll
  for (int k = 0; k < kScannedByThread; sum += values[k++])
    if (first + k < count)
      sums[first + k] = sum;
}

/// The exclusive prefix sums of `valueOf(i)`, none of which is negative.
template <class T, class ValueOf>
void shortScan(Stream &stream, int64_t count, const ValueOf &valueOf, uint64_t *zeros, T *sums) {
  launch(stream, scanTiles<T, ValueOf>, blocks(wordsForShortScan(count)), static_cast<int>(count),
         valueOf, zeros, sums);
}

} // namespace sparse_mlir::kernels::cuda
