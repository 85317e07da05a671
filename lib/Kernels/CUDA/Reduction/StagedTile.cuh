// A block copies its tile into shared memory with coalesced loads, whatever the lengths of the
// segments; then a few lanes take each short one, and a warp each long one.
#pragma once

#include "Kernels/CUDA/Core/Loads.cuh"
#include "Slabs.cuh"
#include "sparse-mlir/Kernels/Core/Schedule.h"

namespace sparse_mlir::kernels::cuda {

/// The loads that a thread has in flight.
constexpr int kLoadBatch = 8;

/// Deals the elements `[first, end)` of a slab out to the block. `load(entries, loaded)` reads a
/// batch of entries, counted from the tile's first; then `use(element, loaded)` runs on each.
template <class Loaded, int kBatch = kLoadBatch, class Load, class Use>
__device__ __forceinline__ void forEachLoaded(int first, int end, int shift, Load load, Use use) {
  for (int base = first + threadIdx.x; base < end; base += kBatch * kBlockSize) {
    int entries[kBatch];
    Loaded loaded[kBatch];
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      entries[k] = std::min(base + k * kBlockSize, end - 1) >> shift;
    load(entries, loaded);
#pragma unroll
    for (int k = 0; k < kBatch; ++k)
      if (base + k * kBlockSize < end)
        use(base + k * kBlockSize, loaded[k]);
  }
}

/// One lane's share of a segment: the elements from `first` to `end`, a team's size apart.
struct Share {
  /// Counted from the tile's first; -1 for an idle lane, which only takes part in shuffles.
  int segment = -1;
  int first = 0;
  int end = 0;
  /// Whether this lane writes its column's result.
  bool leads = false;

  /// Only a whole warp unrolls; smaller teams would diverge more often.
  template <int kTeam, class Body>
  __device__ __forceinline__ void forEach(Body body) const {
#pragma unroll(kTeam == kWarpSize ? 4 : 1)
    for (int element = first; element < end; element += kTeam)
      body(element);
  }
};

/// Lives in shared memory.
template <class Wide>
class StagedTile {
public:
  Wide elements[2 * kTileElements];

  /// Notes where the segments lie. `forEachSegment` waits for this and for `elements`.
  __device__ void stageSegments(const ScheduleView &schedule, const Tile &tile, Slabs slabs) {
    if (threadIdx.x == 0) {
      bounds_[0] = 0;
      longCount_ = 0;
    }
    auto load = [&](const auto &segments, auto &ends) {
#pragma unroll
      for (int k = 0; k < std::ssize(ends); ++k)
        ends[k] = tile.firstSegment + segments[k] + 1;
      lookUp(schedule.offsets, ends);
    };
    forEachLoaded<int64_t, 4>(
        0, tile.endSegment - tile.firstSegment, 0, load, [&](int segment, int64_t end) {
          bounds_[segment + 1] = (std::min(end, tile.endEntry) - tile.firstEntry) << slabs.shift;
        });
  }

  /// Runs `body<team size>(share)` in whole warps. `kTeam` is at least the slab's width.
  template <int kTeam, class Body>
  __device__ __forceinline__ void forEachSegment(const Tile &tile, Slabs slabs, Body body) {
    int segments = tile.endSegment - tile.firstSegment;
    int lane = threadIdx.x % kWarpSize;
    __syncthreads();
    for (int base = (threadIdx.x - lane) / kTeam; base < segments; base += kBlockSize / kTeam) {
      Share share;
      if (int segment = base + lane / kTeam; segment < segments) {
        if (bounds_[segment + 1] - bounds_[segment] <= kShortSteps * kTeam)
          share = shareOf(segment, lane % kTeam, slabs);
        else if (lane % kTeam == 0)
          longSegments_[atomicAdd(&longCount_, 1)] = segment;
      }
      body.template operator()<kTeam>(share);
    }
    __syncthreads();
    for (int index = threadIdx.x / kWarpSize; index < longCount_; index += kBlockSize / kWarpSize)
      body.template operator()<kWarpSize>(shareOf(longSegments_[index], lane, slabs));
  }

private:
  /// The most elements that a lane takes of a short segment.
  static constexpr int kShortSteps = 16;

  __device__ Share shareOf(int segment, int lane, Slabs slabs) const {
    return {segment, bounds_[segment] + lane, bounds_[segment + 1], lane < slabs.width()};
  }

  uint16_t bounds_[2 * kTileElements + 1];
  uint16_t longSegments_[2 * kTileElements / kShortSteps];
  int longCount_;
};

} // namespace sparse_mlir::kernels::cuda
