// A tile is a run of a product's entries, whatever rows they are in. One warp finds the terms that
// go into it, 32 in each step, and adds them up in shared memory.
#pragma once

#include "RowRuns.cuh"

namespace sparse_mlir::kernels::cuda {

constexpr int kSlotBits = 9;
constexpr int kLargestTile = 1 << kSlotBits;
constexpr int kTilesPerBlock = 4;

/// The shuffle tells the compiler that all lanes agree on it, and so branch alike.
__device__ __forceinline__ int64_t warpNumber() {
  return int64_t{blockIdx.x} * kTilesPerBlock + __shfl_sync(kFullWarp, threadIdx.x / kWarpSize, 0);
}

/// How the entries of a product are cut. A small one gets small tiles, to have enough of them.
struct Tiling {
  explicit Tiling(int64_t nnz)
      : nnz(nnz), size(std::min<int64_t>(roundUp(ceilDiv(nnz, kEnough), kWarpSize), kLargestTile)),
        count(ceilDiv(nnz, size)) {}

  LaunchShape warps(int64_t heads) const {
    return threads(heads * count * kWarpSize, kTilesPerBlock * kWarpSize);
  }
  __device__ int64_t headOf(int64_t warp) const { return warp < count ? 0 : warp / count; }
  __device__ int lengthOf(int64_t tile) const { return min(size, nnz - tile * size); }

  static constexpr int64_t kEnough = 8192;
  int64_t nnz;
  int64_t size;
  int64_t count;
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
  /// Its place, from 1, among the step's terms with that slot; 0 if the lane has no term.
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

  /// Calls `body(share)` on all lanes, for each 32 entries of `lhs` in the tile's rows.
  template <class Body>
  __device__ void forEachShare(int64_t tile, const Body &body) const {
    auto first = static_cast<Index>(tile * tiling.size);
    Index end = first + tiling.lengthOf(tile);
    Index firstRow = rowOf<Index>(result.offsets, first, 0, result.rowCount - 1);
    Index lastRow = rowOf<Index>(result.offsets, end - 1, firstRow, result.rowCount - 1);
    Index stop = lhs.offsets[lastRow + 1];
    for (Index batch = lhs.offsets[firstRow]; batch < stop; batch += kWarpSize) {
      Share share{batch + laneNumber(), {}, {}};
      if (share.entry < stop) {
        Index row = rowOf<Index>(lhs.offsets, share.entry, firstRow, lastRow);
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
  __device__ void forEachStep(int64_t tile, Packing packing, const Visit &visit) const {
    auto first = static_cast<Index>(tile * tiling.size);
    forEachShare(tile, [&](const Share &share) {
      auto step = [&](bool isActive, int owner, Index entry) {
        auto owners = [&](Index value) { return __shfl_sync(kFullWarp, value, owner); };
        Run<Index> targets{owners(share.targets.begin), owners(share.targets.end)};
        bool isFirst = entry == owners(share.terms.begin);
        isActive &= entry < owners(share.terms.end);
        int slot = kLargestTile;
        if (isActive)
          slot = result.seek(targets.begin, targets.end - 1, rhs.columns[entry]) - first;
        int turn = __popc(__match_any_sync(kFullWarp, slot) & lanesSoFar());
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
template <class T>
class TileSums {
public:
  __device__ explicit TileSums(int64_t warp) {
    __shared__ Accumulator<T> ofWarps[kTilesPerBlock][kLargestTile];
    auto address = static_cast<unsigned>(
        __cvta_generic_to_shared(ofWarps[static_cast<unsigned>(warp) % kTilesPerBlock]));
    // Keeps it in a register, where the compiler would work it out again for each term.
    asm("" : "+r"(address));
    sums_ = static_cast<Accumulator<T> *>(__cvta_shared_to_generic(address));
#pragma unroll
    for (int first = 0; first < kLargestTile; first += kWarpSize)
      sums_[first + laneNumber()] = {};
    __syncwarp();
  }

  /// One step, in which no two active lanes have the same slot.
  __device__ void addAtOnce(int slot, bool isActive, Accumulator<T> term) const {
    if (isActive)
      sums_[slot] = sums_[slot] + term;
    __syncwarp();
  }

  /// One step. Terms for one slot take turns, so no addition is atomic or out of order.
  __device__ void addInTurns(int slot, int turn, Accumulator<T> term) const {
    int now = 0;
    do
      addAtOnce(slot, turn == ++now, term);
    while (__any_sync(kFullWarp, turn > now));
  }

  __device__ void store(const Tiling &tiling, int64_t head, int64_t tile, Array result) const {
    T *to = static_cast<T *>(result.data) + head * tiling.nnz + tile * tiling.size;
    for (int slot = laneNumber(), end = tiling.lengthOf(tile); slot < end; slot += kWarpSize)
      to[slot] = narrow<T>(sums_[slot]);
  }

private:
  Accumulator<T> *sums_;
};

} // namespace sparse_mlir::kernels::cuda
