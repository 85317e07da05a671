// A segmented scan that gives every element of a window the total of its row. Each thread takes a
// run of consecutive entries, whatever their rows, so the work does not depend on row lengths.
#pragma once

#include "Stripes.cuh"

namespace sparse_mlir::kernels::cuda {

struct WarpRange {
  int first, end;
};

/// What the warps tell each other in one reduction. Lives in shared memory.
template <class Wide>
struct WarpEdges {
  /// The totals up to the first end of a row, and after the last.
  Wide heads[kWindowWarps][kSmallTeam], tails[kWindowWarps][kSmallTeam];
  bool hasEnd[kWindowWarps];

  /// The total of the row that continues into `warp`. Every warp that asks gets the same bits.
  template <class Combine>
  __device__ Wide totalInto(int warp, WarpRange warps, LaneMask warpsWithEnd, int column,
                            Combine combine) const {
    int start = lastLane(warpsWithEnd & lanesBelow(warp));
    Wide total = start < 0 ? Combine::template identity<Wide>() : tails[start][column];
#pragma unroll 1
    for (int next = max(start + 1, warps.first); next < warps.end; ++next) {
      total = combine(total, heads[next][column]);
      if ((warpsWithEnd >> next & 1) != 0)
        break;
    }
    return total;
  }
};

/// Where rows end in one thread's run. The block's `warps` make all calls together, and its others
/// have exited.
class RowEnds {
public:
  __device__ __forceinline__ RowEnds(unsigned ends, Slabs slabs, WarpRange warps)
      : slabs_(slabs), warps_(warps), ends_(ends) {
    lanesWithEnd_ = warpBallot(ends_ != 0) & everyNthLane(slabs.shift) << column();
  }

  /// Replaces each value by the total of its row. `edges` serves only one call.
  template <class Wide, class Combine, class Exchange>
  __device__ __forceinline__ void spreadTotals(Wide (&values)[kRunLength], Combine combine,
                                               Exchange &exchange, WarpEdges<Wide> &edges) const {
    const Wide identity = Combine::template identity<Wide>();
    Wide tail = identity;
    unsigned ends = opaqueCopy(ends_);
    forEachStep([&](int step) {
      values[step] = combine(tail, values[step]);
      tail = isSet(ends, step) ? identity : values[step];
    });

    exchange.putRun(values, slabs_);
    Wide &endOfHead = exchange.inRun(ends == 0 ? kRunLength - 1 : __ffs(ends) - 1, slabs_);
    Wide head = endOfHead;
    completeEdges(head, tail, combine, edges);
    endOfHead = head;
    exchange.takeRun(values, slabs_);

    ends = opaqueCopy(ends_);
#pragma unroll
    for (int step = kRunLength - 1; step >= 0; --step)
      values[step] = tail = isSet(ends, step) ? values[step] : tail;
  }

private:
  static_assert(kSmallTeam == 4);

  __device__ static bool isSet(unsigned bits, int bit) { return (bits >> bit & 1) != 0; }
  __device__ int column() const { return threadIdx.x & (slabs_.width() - 1); }

  /// Turns the thread's partial totals of its first and last row into the totals of those whole
  /// rows.
  template <class Wide, class Combine>
  __device__ __forceinline__ void completeEdges(Wide &head, Wide &tail, Combine combine,
                                                WarpEdges<Wide> &edges) const {
    int lane = threadIdx.x % kWarpSize;
    int warp = threadIdx.x / kWarpSize;
    LaneMask later = lanesWithEnd_ & ~LaneMask{1} << lane;
    int reach = lane - max(lastLane(lanesWithEnd_ ^ later), 0);
#pragma unroll
    for (int distance = 1; distance < kWarpSize; distance *= 2)
      if (distance >= slabs_.width())
        if (Wide other = shuffleUp(tail, distance); distance <= reach)
          tail = combine(other, tail);
    if (Wide before = shuffleUp(tail, slabs_.width()); lane >= slabs_.width())
      head = combine(before, head);

    bool isInFirstRow = (lanesWithEnd_ & lanesBelow(lane)) == 0;
    bool isLastRun = lane >= kWarpSize - slabs_.width();
    if (isInFirstRow && (ends_ != 0 || isLastRun))
      edges.heads[warp][column()] = head;
    if (isLastRun)
      edges.tails[warp][column()] = tail;
    if (lane == 0)
      edges.hasEnd[warp] = lanesWithEnd_ != 0;
    __syncthreads();

    bool isWarp = lane >= warps_.first && lane < warps_.end;
    LaneMask warpsWithEnd = warpBallot(isWarp && edges.hasEnd[lane]);
    Wide entering = edges.totalInto(warp, warps_, warpsWithEnd, column(), combine);
    Wide leaving = edges.totalInto(warp + 1, warps_, warpsWithEnd, column(), combine);
    head = isInFirstRow ? entering : head;
    tail = shuffleFrom(head, firstLane(later));
    tail = later == 0 ? leaving : tail;
  }

  const Slabs slabs_;
  const WarpRange warps_;
  const unsigned ends_;
  LaneMask lanesWithEnd_;
};

} // namespace sparse_mlir::kernels::cuda
