// A warp's walk through runs of entries of any lengths, one run from each lane.
#pragma once

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/Common/Spgemm/Spgemm.h"

namespace sparse_mlir::kernels::cuda {

/// Lays the runs end to end, and calls `visit(isActive, owner, entry)` on all lanes for each 32 of
/// their entries. `owner` is the lane that the entry's run came from.
template <class Index, class Visit>
__device__ __forceinline__ void forEachEntry(Index begin, int length, const Visit &visit) {
  int end = warpPrefixSum(length);
  int total = shuffleFrom(end, kWarpSize - 1);
  Index shift = begin - (end - length);
  for (int first = 0; first < total; first += kWarpSize) {
    int place = first + laneNumber();
    int owner = 0;
#pragma unroll
    for (int step = kWarpSize / 2; step > 0; step /= 2)
      owner += shuffleFrom(end, owner + step - 1) <= place ? step : 0;
    visit(place < total, owner, shuffleFrom(shift, owner) + place);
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
