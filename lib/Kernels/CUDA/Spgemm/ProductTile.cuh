// A tile is a run of a product's entries, whatever rows they are in. One warp finds the terms that
// go into it, 32 in each step, and adds them up in shared memory. A tile with much work is shared
// by the warps of a block, whose sums are then added in order.
#pragma once

#include "RowRuns.cuh"

namespace sparse_mlir::kernels::cuda {

constexpr int kSlotBits = 9;
constexpr int kLargestTile = 1 << kSlotBits;
constexpr int kTilesPerBlock = 4;
/// A product has *long sums* if a row of its first factor has more entries.
constexpr int64_t kMostPlainFactors = 2 * kLongestRun;

/// The shuffle tells the compiler that the value is uniform, so that branches on it cannot diverge.
__device__ __forceinline__ int warpInBlock() { return shuffleFrom(threadIdx.x / kWarpSize, 0); }
__device__ __forceinline__ int64_t warpNumber() {
  return int64_t{blockIdx.x} * kTilesPerBlock + warpInBlock();
}

/// How the entries of a product are cut. A small one gets small tiles, to have enough of them.
struct Tiling {
  explicit Tiling(int64_t nnz)
      : nnz(nnz), size(std::min<int64_t>(roundUp(ceilDiv(nnz, kEnough), kWarpSize), kLargestTile)),
        count(ceilDiv(nnz, size)) {}

  __device__ int lengthOf(int64_t tile) const { return min(size, nnz - tile * size); }
  /// A tile is shared if its rows have more entries in `lhs`. A small product lasts as long as its
  /// slowest warp.
  __device__ int mostFactorsAlone() const { return size < kLargestTile ? 64 : 1024; }

  static constexpr int64_t kEnough = 8192;
  int64_t nnz;
  int64_t size;
  int64_t count;
};

inline LaunchShape warps(int64_t count) {
  return threads(count * kWarpSize, kTilesPerBlock * kWarpSize);
}

/// Each head has the same number of whole blocks.
struct HeadBlocks {
  explicit HeadBlocks(int64_t warpCount) : perHead(ceilDiv(warpCount, kTilesPerBlock)) {}

  LaunchShape shape(int64_t heads, unsigned sharedBytes) const {
    return blocks(heads * perHead, kTilesPerBlock * kWarpSize, sharedBytes);
  }
  __device__ int64_t head() const { return blockIdx.x < perHead ? 0 : blockIdx.x / perHead; }
  __device__ int64_t warpInHead() const { return warpNumber() - head() * perHead * kTilesPerBlock; }

  unsigned perHead;
};

/// What one warp works on.
struct Job {
  int64_t tile;
  /// Whether the block's warps share the tile. Each then takes every fourth batch of `lhs` entries.
  bool isShared;
};

/// Whether runs of terms are laid end to end, or each step has terms of one run alone.
enum class Packing : uint32_t { Tight, Lone };

/// One lane's product in one step.
template <class Index>
struct Term {
  Index lhsEntry;
  Index rhsEntry;
  /// The entry of the tile that it goes to.
  int slot;
  /// Terms for the same slot are added in turns, counted from 1; 0 if the lane has no term.
  int turn;
  /// Whether it is the first with its `lhsEntry`. The others have the next `rhsEntry` each.
  bool startsRun;
};

template <class Index>
struct TiledProduct {
  explicit TiledProduct(const ProductPatterns &patterns)
      : lhs(patterns.lhs), rhs(patterns.rhs), result(patterns.result), tiling(patterns.result.nnz) {
  }

  /// What one entry of `lhs` gives a tile: its products with `terms`, among the entries `targets`.
  struct Share {
    Index entry;
    Run<Index> terms, targets;
  };

  __device__ Run<Index> rowsOf(int64_t tile) const {
    auto first = static_cast<Index>(tile * tiling.size);
    Index firstRow = rowOf<Index>(result.offsets, first, 0, result.rowCount - 1);
    Index last = first + tiling.lengthOf(tile) - 1;
    return {firstRow, rowOf<Index>(result.offsets, last, firstRow, result.rowCount - 1) + 1};
  }

  __device__ Job jobFor(int64_t tile) const {
    Run<Index> rows = rowsOf(tile);
    return {tile, lhs.offsets[rows.end] - lhs.offsets[rows.begin] > tiling.mostFactorsAlone()};
  }

  /// Calls `body(share)` on all lanes, for each of the job's batches of 32 entries of `lhs`.
  template <class Body>
  __device__ void forEachShare(Job job, const Body &body) const {
    auto first = static_cast<Index>(job.tile * tiling.size);
    Index end = first + tiling.lengthOf(job.tile);
    Run<Index> rows = rowsOf(job.tile);
    Index stop = lhs.offsets[rows.end];
    for (Index batch = lhs.offsets[rows.begin] + (job.isShared ? warpInBlock() * kWarpSize : 0);
         batch < stop; batch += (job.isShared ? kTilesPerBlock : 1) * kWarpSize) {
      Share share{batch + laneNumber(), {}, {}};
      if (share.entry < stop) {
        Index row = rowOf<Index>(lhs.offsets, share.entry, rows.begin, rows.end - 1);
        share.targets = {max(result.offsets[row], first), min(result.offsets[row + 1], end)};
        if (share.targets.length() > 0)
          share.terms =
              runBetween(rhs, lhs.columns[share.entry], result.columns[share.targets.begin],
                         result.columns[share.targets.end - 1]);
      }
      body(share);
    }
  }

  /// Calls `visit(term)` on all lanes for each step. The terms of a slot come by rising `lhsEntry`.
  template <class Visit>
  __device__ void forEachStep(Job job, Packing packing, const Visit &visit) const {
    auto first = static_cast<Index>(job.tile * tiling.size);
    forEachShare(job, [&](const Share &share) {
      auto step = [&](bool isActive, int owner, Index entry) {
        auto owners = [&](Index value) { return shuffleFrom(value, owner); };
        Run<Index> targets{owners(share.targets.begin), owners(share.targets.end)};
        bool isFirst = entry == owners(share.terms.begin);
        isActive &= entry < owners(share.terms.end);
        int slot = kLargestTile;
        if (isActive)
          slot = result.seek(targets.begin, targets.end - 1, rhs.columns[entry]) - first;
        int turn = countLanes(warpMatch(slot) & lanesUpToOwn());
        visit(Term<Index>{share.entry - laneNumber() + owner, entry, isActive ? slot : 0,
                          isActive ? turn : 0, isActive && isFirst});
      };
      int length = share.terms.length();
      forEachEntry(share.terms.begin,
                   packing == Packing::Lone ? static_cast<int>(roundUp(length, kWarpSize)) : length,
                   step);
    });
  }

  CompressedRows<Index> lhs, rhs, result;
  Tiling tiling;
};

/// The sums of one tile.
template <class T, bool kIsLong>
class TileSums {
  using Slot = Total<Accumulator<T>, kIsLong>;

public:
  /// What a block must be launched with.
  static constexpr unsigned kSharedBytes = kTilesPerBlock * kLargestTile * sizeof(Slot);

  __device__ TileSums() {
    auto address = static_cast<unsigned>(__cvta_generic_to_shared(ofWarp(warpInBlock())));
    // Keeps it in a register, where the compiler would work it out again for each term.
    asm("" : "+r"(address));
    sums_ = static_cast<Slot *>(__cvta_shared_to_generic(address));
#pragma unroll
    for (int first = 0; first < kLargestTile; first += kWarpSize)
      sums_[first + laneNumber()] = {};
    warpSync();
  }

  /// One step, in which no two active lanes have the same slot.
  __device__ void addAtOnce(int slot, bool isActive, Accumulator<T> term) const {
    if (isActive)
      sums_[slot].add(term);
    warpSync();
  }

  /// One step. Terms for one slot take turns, so no addition is atomic or out of order.
  __device__ void addInTurns(int slot, int turn, Accumulator<T> term) const {
    constexpr int kMostTurns = 5;
    if (warpAny(turn > kMostTurns))
      return addCrowded(slot, turn, term);
    int now = 0;
    do
      addAtOnce(slot, turn == ++now, term);
    while (warpAny(turn > now));
  }

  /// The whole block calls it for a shared tile.
  __device__ void store(const Tiling &tiling, int64_t head, Job job, Array result) const {
    T *to = static_cast<T *>(result.data) + head * tiling.nnz + job.tile * tiling.size;
    int length = tiling.lengthOf(job.tile);
    if (!job.isShared) {
      for (int slot = laneNumber(); slot < length; slot += kWarpSize)
        to[slot] = narrow<T>(sums_[slot].value());
      return;
    }
    __syncthreads();
    for (int slot = threadIdx.x; slot < length; slot += blockDim.x) {
      Accumulator<T> sum = ofWarp(0)[slot].value();
#pragma unroll
      for (int warp = 1; warp < kTilesPerBlock; ++warp)
        sum = sum + ofWarp(warp)[slot].value();
      to[slot] = narrow<T>(sum);
    }
  }

private:
  __device__ static Slot *ofWarp(int warp) {
    extern __shared__ uint4 tileSums[];
    return reinterpret_cast<Slot *>(tileSums) + warp * kLargestTile;
  }

  /// The same sums, for many turns: the first lane of each slot adds all its terms in a register.
  __device__ void addCrowded(int slot, int turn, Accumulator<T> term) const {
    LaneMask alike = warpMatch(turn > 0 ? slot : kLargestTile);
    Slot sum = sums_[slot];
#pragma unroll 16
    for (int lane = 0; lane < kWarpSize; ++lane)
      if (Accumulator<T> other = shuffleWordsFrom(term, lane); (alike >> lane & 1) != 0)
        sum.add(other);
    warpSync();
    if (turn == 1)
      sums_[slot] = sum;
    warpSync();
  }

  Slot *sums_;
};

} // namespace sparse_mlir::kernels::cuda
