// What a warp does with one row of a graph of neighbours: choosing the nearest, sorting, counting.
#pragma once

#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Search/Distance.h"

namespace sparse_mlir::kernels::cuda {

static_assert(kFanOut == kWarpSize);

constexpr int kRowWarps = 4, kRowThreads = kRowWarps * kWarpSize;

inline LaunchShape warps(int64_t count) { return threads(count * kWarpSize, kRowThreads); }
__device__ __forceinline__ int64_t warpIndex() { return threadIndex() / kWarpSize; }
__device__ __forceinline__ int64_t warpCount() { return int64_t{gridDim.x} * kRowWarps; }

/// Returns the new sum.
__device__ __forceinline__ int64_t addAtomically(int64_t &word, int64_t amount) {
  return amount + static_cast<int64_t>(atomicAdd(reinterpret_cast<unsigned long long *>(&word),
                                                 static_cast<unsigned long long>(amount)));
}

/// What the kernels of one search share, and the host reads in one piece.
struct Progress {
  /// In a search by radius it follows the count of the last row, and so a scan leaves the sum here.
  int64_t pairs;
  /// The pairs in long rows, and those that a filter has left open in such rows. Short ones cannot
  /// take long, and all would contend for these words.
  int64_t inLongRows, open;
  double radius, limit;
  SearchOutcome outcome;

  /// The same for the whole warp.
  __device__ bool isStopped() const {
    return warpAny(*static_cast<const volatile SearchOutcome *>(&outcome) != SearchOutcome::Done);
  }

  /// For one lane to call.
  __device__ void noteRow(int64_t length, int64_t mostPairs) {
    constexpr int64_t kLongRow = 1024;
    if (length >= kLongRow && addAtomically(inLongRows, length) > mostPairs)
      outcome = SearchOutcome::TooManyPairs;
  }
};

/// Scratch memory with a count for each point, and then the progress.
struct Counts {
  Counts(Stream &stream, int32_t points, const SearchQuery &query);
  /// Turns the counts into offsets, and waits for the device.
  Progress finish(Stream &stream) const {
    Loops::scan(stream, starts, &progress->pairs - starts + 1);
    return stream.read(progress);
  }

  int64_t *starts;
  Progress *progress;
};

/// Writes the offsets of a row, and returns the first. The whole warp calls it.
__device__ __forceinline__ int64_t beginRow(const PatternView &graph, const int64_t *starts,
                                            int32_t point) {
  if (laneNumber() == 0 || (laneNumber() == 1 && point + 1 == graph.rowCount))
    IndexArray(graph.offsets).set(point + laneNumber(), starts[point + laneNumber()]);
  return starts[point];
}

/// Writes distinct points, ascending. Point `i` of `size` is `own[i / kWarpSize]` of its lane.
template <int kEach>
__device__ __forceinline__ void writeByRank(IndexArray columns, int64_t start, int size,
                                            const int32_t (&own)[kEach]) {
  int ranks[kEach] = {};
#pragma unroll
  for (int part = 0; part < kEach; ++part)
    for (int lane = 0; lane < min(kWarpSize, size - part * kWarpSize); ++lane) {
      int32_t other = shuffleFrom(own[part], lane);
#pragma unroll
      for (int i = 0; i < kEach; ++i)
        ranks[i] += other < own[i] ? 1 : 0;
    }
#pragma unroll
  for (int i = 0; i < kEach; ++i)
    if (i * kWarpSize + laneNumber() < size)
      columns.set(start + ranks[i], own[i]);
}

template <int kEach>
__device__ __forceinline__ void sortShortRow(IndexArray columns, int64_t start, int size) {
  int32_t own[kEach];
#pragma unroll
  for (int i = 0; i < kEach; ++i) {
    int position = i * kWarpSize + laneNumber();
    own[i] = position < size ? static_cast<int32_t>(columns[start + position]) : kNoPoint;
  }
  warpSync();
  writeByRank(columns, start, size, own);
}

/// Sorts what the warp has written, in place.
__device__ inline void sortRow(IndexArray columns, int64_t start, int size) {
  warpSync();
  if (size <= kWarpSize)
    return sortShortRow<1>(columns, start, size);
  if (size <= 2 * kWarpSize)
    return sortShortRow<2>(columns, start, size);
  if (size <= 6 * kWarpSize)
    return sortShortRow<6>(columns, start, size);
  // A bitonic network whose comparisons all point one way, so that it needs no padding.
  for (int64_t half = 1; half < size; half *= 2)
    for (int64_t step = half; step > 0; step /= 2) {
      for (int64_t pair = laneNumber();; pair += kWarpSize) {
        int64_t low = 2 * pair - (pair & (step - 1));
        int64_t high = step == half ? low ^ (2 * half - 1) : low + step;
        if (low >= size)
          break;
        if (high >= size)
          continue;
        if (int64_t a = columns[start + low], b = columns[start + high]; a > b) {
          columns.set(start + low, b);
          columns.set(start + high, a);
        }
      }
      warpSync();
    }
}

__device__ __forceinline__ Neighbour neighbourFrom(Neighbour own, int lane) {
  return {shuffleFrom(own.measure, lane), shuffleFrom(own.point, lane)};
}

/// Global memory for `ManyNearest`, with a share for each warp that runs.
struct NearestRoom {
  /// Each warp takes several rows, if their room would otherwise be large.
  NearestRoom(Stream &stream, int64_t rows, const SearchQuery &query) : warps(rows) {
    constexpr int64_t kMostNeighbours = int64_t{1} << 23, kLeastWarps = 256;
    if (query.k <= kWarpSize)
      return;
    capacity = 2 * int64_t{query.k} + kWarpSize;
    int64_t neighbours = std::min(kMostNeighbours, query.mostPairs / 32);
    warps = roundUp(std::min(rows, std::max(neighbours / capacity, kLeastWarps)), kRowWarps);
    piles = stream.scratch<Neighbour>(warps * capacity);
  }

  int64_t warps, capacity = 0;
  Neighbour *piles = nullptr;
};

/// Collects the nearest of the points that the lanes offer. There are at most as many as lanes, and
/// each lane holds one, in order.
class FewNearest {
public:
  static constexpr bool kWantsNearFirst = true;

  __device__ FewNearest(const NearestRoom &, int32_t k) : k_(k) {}

  /// Only what comes before this can be among the nearest.
  __device__ Neighbour bound() const { return bound_; }

  __device__ void offer(Neighbour offered, bool isEligible) {
    LaneMask lanes = warpBallot(isEligible && offered < bound_);
    if (lanes == 0)
      return;
    for (; lanes != 0; lanes &= lanes - 1) {
      Neighbour next = neighbourFrom(offered, firstLane(lanes));
      Neighbour before = {shuffleUp(own_.measure, 1), shuffleUp(own_.point, 1)};
      if (next < own_)
        own_ = laneNumber() > 0 && next < before ? before : next;
    }
    bound_ = neighbourFrom(own_, k_ - 1);
  }

  /// `size` is `k`, or how many were offered if that is less.
  __device__ void write(IndexArray columns, int64_t start, int size) const {
    writeByRank<1>(columns, start, size, {own_.point});
  }

private:
  int32_t k_;
  Neighbour own_ = {kInfinity, kNoPoint}, bound_ = {kInfinity, kNoPoint};
};

/// The same for any `k`. Points pile up unsorted and are thinned out now and then.
class ManyNearest {
public:
  static constexpr bool kWantsNearFirst = true;

  __device__ ManyNearest(const NearestRoom &room, int32_t k)
      : pile_(room.piles + warpIndex() * room.capacity), k_(k) {}

  __device__ Neighbour bound() const { return bound_; }

  __device__ void offer(Neighbour offered, bool isEligible) {
    size_ = append(size_, offered, isEligible && offered < bound_);
    if (size_ - k_ > k_ / 2)
      thinOut();
  }

  __device__ void write(IndexArray columns, int64_t start, int size) {
    if (size_ > k_)
      thinOut();
    warpSync();
    for (int i = laneNumber(); i < size; i += kWarpSize)
      columns.set(start + i, pile_[i].point);
    sortRow(columns, start, size);
  }

private:
  __device__ int append(int size, Neighbour neighbour, bool isKept) const {
    LaneMask lanes = warpBallot(isKept);
    if (isKept)
      pile_[size + countLanes(lanes & lanesBelow(laneNumber()))] = neighbour;
    return size + countLanes(lanes);
  }

  /// Quickselect that moves nothing. Of the neighbours between `low` and `high`, the next pivot is
  /// the one whose position is least once scrambled, so that no order of the points is slow.
  __device__ Neighbour findKth() const {
    constexpr unsigned kScramble = 0x9E3779B1, kUnscramble = 0x0E8B2F51;
    static_assert(kScramble * kUnscramble == 1);
    Neighbour low = {-1, 0}, high = {kInfinity, kNoPoint};
    for (Neighbour pivot = pile_[0];;) {
      int below = 0, nextBelow = INT_MAX, nextAbove = INT_MAX;
      for (int i = laneNumber(); i < size_; i += kWarpSize) {
        Neighbour neighbour = pile_[i];
        auto scrambled = static_cast<int>(i * kScramble);
        below += neighbour < pivot ? 1 : 0;
        if (low < neighbour && neighbour < pivot)
          nextBelow = min(nextBelow, scrambled);
        if (pivot < neighbour && neighbour < high)
          nextAbove = min(nextAbove, scrambled);
      }
      below = warpSum(below);
      if (below == k_ - 1)
        return pivot;
      if (below < k_)
        low = pivot;
      else
        high = pivot;
      pivot = pile_[warpMin(below < k_ ? nextAbove : nextBelow) * kUnscramble];
    }
  }

  __device__ void thinOut() {
    warpSync();
    bound_ = findKth();
    int kept = 0;
    for (int first = 0; first < size_; first += kWarpSize) {
      int i = first + laneNumber();
      Neighbour neighbour = pile_[min(i, size_ - 1)];
      warpSync();
      kept = append(kept, neighbour, i < size_ && !(bound_ < neighbour));
    }
    warpSync();
    size_ = kept;
  }

  Neighbour *pile_;
  int32_t k_, size_ = 0;
  Neighbour bound_ = {kInfinity, kNoPoint};
};

} // namespace sparse_mlir::kernels::cuda
