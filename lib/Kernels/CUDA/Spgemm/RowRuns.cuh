// A warp's walk through runs of entries of any lengths, one run from each lane.
#pragma once

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/Common/Spgemm/Spgemm.h"

namespace sparse_mlir::kernels::cuda {

__device__ __forceinline__ int laneNumber() { return threadIdx.x % kWarpSize; }

/// The bits of the lanes up to and with this one.
__device__ __forceinline__ unsigned lanesSoFar() {
  return kFullWarp >> (kWarpSize - 1 - laneNumber());
}

/// The sum over the lanes up to and with this one.
__device__ __forceinline__ int sumSoFar(int value) {
#pragma unroll
  for (int distance = 1; distance < kWarpSize; distance *= 2) {
    int before = __shfl_up_sync(kFullWarp, value, distance);
    value += laneNumber() >= distance ? before : 0;
  }
  return value;
}

/// Lays the runs end to end, and calls `visit(isActive, owner, entry)` on all lanes for each 32 of
/// their entries. `owner` is the lane that the entry's run came from.
template <class Index, class Visit>
__device__ __forceinline__ void forEachEntry(Index begin, int length, const Visit &visit) {
  int end = sumSoFar(length);
  int total = __shfl_sync(kFullWarp, end, kWarpSize - 1);
  Index shift = begin - (end - length);
  for (int first = 0; first < total; first += kWarpSize) {
    int place = first + laneNumber();
    int owner = 0;
#pragma unroll
    for (int step = kWarpSize / 2; step > 0; step /= 2)
      owner += __shfl_sync(kFullWarp, end, owner + step - 1) <= place ? step : 0;
    visit(place < total, owner, __shfl_sync(kFullWarp, shift, owner) + place);
  }
}

/// Some entries of one row.
template <class Index>
struct Run {
  Index begin = 0;
  Index end = 0;

  __device__ int length() const { return static_cast<int>(end - begin); }
};

/// The entries of `row` in the columns from `low` to `high`, both included.
template <class Index>
__device__ __forceinline__ Run<Index> runBetween(const CompressedRows<Index> &matrix, Index row,
                                                 Index low, Index high) {
  Run<Index> run{matrix.offsets[row], matrix.offsets[row + 1]};
  if (run.begin == run.end)
    return run;
  Index first = matrix.columns[run.begin];
  Index last = matrix.columns[run.end - 1];
  if (first < low)
    run.begin = last < low ? run.end : matrix.seek(run.begin, run.end, low);
  if (last > high)
    run.end = first > high ? run.begin : matrix.seek(run.begin, run.end, high + 1);
  return run;
}

} // namespace sparse_mlir::kernels::cuda
