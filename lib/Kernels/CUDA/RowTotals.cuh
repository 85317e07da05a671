// Gives every element of a tile the total of its row. Each thread takes a run of consecutive
// entries whatever rows they are in, so the work does not depend on the rows' lengths.
#pragma once

#include "Slabs.cuh"
#include "sparse-mlir/Kernels/Schedule.h"

namespace sparse_mlir::kernels::cuda {

constexpr int kRunLength = 16;
constexpr int kWarpElements = kWarpSize * kRunLength;

/// Turns a warp's *stripes*, in which lanes hold neighbouring elements as memory wants them, into
/// *runs* of one column, and back. Lives in shared memory.
template <class Wide>
class RunExchange {
public:
  __device__ __forceinline__ void toRuns(Wide (&values)[kRunLength], Slabs slabs) {
    move(values, slabs, placeInStripe, placeInRun);
  }
  __device__ __forceinline__ void toStripes(Wide (&values)[kRunLength], Slabs slabs) {
    move(values, slabs, placeInRun, placeInStripe);
  }

private:
  /// A gap after the runs of each group of lanes spreads them over the banks.
  __device__ static int placeInStripe(int lane, int step, Slabs slabs) {
    auto padded = [&](int element) { return element + (element / kRunLength & -slabs.width()); };
    return padded(lane) + padded(step * kWarpSize);
  }
  __device__ static int placeInRun(int lane, int step, Slabs slabs) {
    return lane + (lane & -slabs.width()) * kRunLength + (step << slabs.shift);
  }

  template <class Place>
  __device__ __forceinline__ void move(Wide (&values)[kRunLength], Slabs slabs, Place from,
                                       Place to) {
    Wide *own = elements_[threadIdx.x / kWarpSize];
    int lane = threadIdx.x % kWarpSize;
#pragma unroll
    for (int step = 0; step < kRunLength; ++step)
      own[from(lane, step, slabs)] = values[step];
    __syncwarp();
#pragma unroll
    for (int step = 0; step < kRunLength; ++step)
      values[step] = own[to(lane, step, slabs)];
  }

  Wide elements_[kBlockSize / kWarpSize][kWarpElements + kWarpSize];
};

/// What the warps tell each other in one reduction. Lives in shared memory.
template <class Wide>
struct WarpEdges {
  static constexpr int kWarps = kBlockSize / kWarpSize;

  /// The totals up to the first end of a row, and after the last.
  Wide heads[kWarps][kSmallTeam], tails[kWarps][kSmallTeam];
  bool hasEnd[kWarps];

  /// The total of the row that runs into `warp`, to the same bits for all that ask.
  template <class Combine>
  __device__ Wide totalInto(int warp, int warps, unsigned warpsWithEnd, int column,
                            Combine combine) const {
    int start = kWarpSize - 1 - __clz(warpsWithEnd & ((1U << warp) - 1));
    Wide total = start < 0 ? Combine::template identity<Wide>() : tails[start][column];
#pragma unroll 1
    for (int next = start + 1; next < warps; ++next) {
      total = combine(total, heads[next][column]);
      if ((warpsWithEnd >> next & 1) != 0)
        break;
    }
    return total;
  }
};

/// Where rows end in one thread's run. The first `warps` warps of a block make all calls together,
/// and the others have exited.
class RowEnds {
public:
  /// The runs begin at the entry `origin`. What lies before the tile counts as a row.
  __device__ __forceinline__ RowEnds(const ScheduleView &schedule, const Tile &tile, int64_t origin,
                                     Slabs slabs, int warps)
      : slabs_(slabs), warps_(warps) {
    __shared__ unsigned ofRuns[kBlockSize];
    int rows = tile.endSegment - tile.firstSegment;
    auto boundOf = [&](int row) {
      int64_t offset = schedule.offset(tile.firstSegment + min(row, rows));
      return static_cast<int>(std::clamp(offset, tile.firstEntry, tile.endEntry) - origin);
    };
    int bound = boundOf(threadIdx.x);
    ofRuns[threadIdx.x] = 0;
    __syncthreads();
    for (int row = threadIdx.x; row <= rows; row += warps * kWarpSize) {
      unsigned last = bound - 1;
      if (row + warps * kWarpSize <= rows)
        bound = boundOf(row + warps * kWarpSize);
      if (static_cast<int>(last) >= 0)
        atomicOr(&ofRuns[last / kRunLength], 1U << last % kRunLength);
    }
    __syncthreads();
    ends_ = ofRuns[threadIdx.x >> slabs.shift];
    unsigned firstColumn = slabs.shift == 0   ? kFullWarp
                           : slabs.shift == 1 ? 0x55555555
                                              : 0x11111111;
    lanesWithEnd_ = __ballot_sync(kFullWarp, ends_ != 0) & firstColumn << column();
  }

  /// Replaces each value by the total of its row. `edges` serves only one call.
  template <class Wide, class Combine>
  __device__ __forceinline__ void spreadTotals(Wide (&values)[kRunLength], Combine combine,
                                               WarpEdges<Wide> &edges) const {
    const Wide identity = Combine::template identity<Wide>();
    Wide tail = identity;
#pragma unroll
    for (int step = 0; step < kRunLength; ++step) {
      values[step] = combine(tail, values[step]);
      tail = isSet(ends_, step) ? identity : values[step];
    }
    Wide head = tail;
#pragma unroll
    for (int step = kRunLength - 1; step >= 0; --step)
      values[step] = head = isSet(ends_, step) ? values[step] : head;

    completeEdges(head, tail, combine, edges);
    unsigned inHead = ends_ ^ (ends_ - 1);
    unsigned inTail = ends_ == 0 ? kFullWarp : ~1U << highestOf(ends_);
#pragma unroll
    for (int step = 0; step < kRunLength; ++step)
      values[step] = isSet(inTail, step) ? tail : isSet(inHead, step) ? head : values[step];
  }

private:
  static_assert(kSmallTeam == 4);

  __device__ static bool isSet(unsigned bits, int bit) { return (bits >> bit & 1) != 0; }
  __device__ static int highestOf(unsigned bits) { return kWarpSize - 1 - __clz(bits); }
  __device__ int column() const { return threadIdx.x & (slabs_.width() - 1); }

  /// From the run's own parts of its first and last row to their totals.
  template <class Wide, class Combine>
  __device__ __forceinline__ void completeEdges(Wide &head, Wide &tail, Combine combine,
                                                WarpEdges<Wide> &edges) const {
    int lane = threadIdx.x % kWarpSize;
    int warp = threadIdx.x / kWarpSize;
    unsigned later = lanesWithEnd_ & ~1U << lane;
    int reach = lane - max(highestOf(lanesWithEnd_ ^ later), 0);
#pragma unroll
    for (int distance = 1; distance < kWarpSize; distance *= 2)
      if (distance >= slabs_.width())
        if (Wide other = __shfl_up_sync(kFullWarp, tail, distance); distance <= reach)
          tail = combine(other, tail);
    if (Wide before = __shfl_up_sync(kFullWarp, tail, slabs_.width()); lane >= slabs_.width())
      head = combine(before, head);

    bool isInFirstRow = (lanesWithEnd_ & ((1U << lane) - 1)) == 0;
    bool isLastRun = lane >= kWarpSize - slabs_.width();
    if (isInFirstRow && (ends_ != 0 || isLastRun))
      edges.heads[warp][column()] = head;
    if (isLastRun)
      edges.tails[warp][column()] = tail;
    if (lane == 0)
      edges.hasEnd[warp] = lanesWithEnd_ != 0;
    __syncthreads();

    unsigned warpsWithEnd = __ballot_sync(kFullWarp, lane < warps_ && edges.hasEnd[lane]);
    Wide entering = edges.totalInto(warp, warps_, warpsWithEnd, column(), combine);
    Wide leaving = edges.totalInto(warp + 1, warps_, warpsWithEnd, column(), combine);
    head = isInFirstRow ? entering : head;
    tail = __shfl_sync(kFullWarp, head, __ffs(later) - 1);
    tail = later == 0 ? leaving : tail;
  }

  const Slabs slabs_;
  const int warps_;
  unsigned ends_, lanesWithEnd_;
};

} // namespace sparse_mlir::kernels::cuda
