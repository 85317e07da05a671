#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Structure/Merge.h"
#include "Rows.cuh"

#include <cub/block/block_scan.cuh>

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kTileThreads = 128;
/// Odd, so that the runs of neighbouring threads begin in different banks.
constexpr int kThreadSteps = 15;
constexpr int kTileSlots = kTileThreads * kThreadSteps;
/// A tile may have one entry more, and a slot lies between its sides.
constexpr int kTileSteps = kTileSlots - 2;
constexpr int kTileWords = wordsOfMergeTile(kTileSteps);
/// Searches are bound by latency, so occupancy is as high as shared memory allows.
template <class Index>
constexpr int kResidentTiles = 48 / sizeof(Index);

using Scan = cub::BlockScan<int, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;

/// Calls `store(slot, index)` for the indices of `a` and then, a slot further on, those of `b`. To
/// spare branches, the index before their end also fills the slots after it. There is one even for
/// an empty tile, as that follows a match.
template <class Index, class Store>
__device__ void loadIndices(const Index *a, int countA, const Index *b, int countB, Store store) {
  Index loaded[kThreadSteps];
  b -= countA;
#pragma unroll
  for (int step = 0; step < kThreadSteps; ++step) {
    int i = min(step * kTileThreads + static_cast<int>(threadIdx.x), countA + countB - 1);
    loaded[step] = __ldg((i < countA ? a : b) + i);
  }
#pragma unroll
  for (int step = 0; step < kThreadSteps; ++step) {
    int i = step * kTileThreads + threadIdx.x;
    store(i < countA ? i : i + 1, loaded[step]);
  }
}

/// Calls `store(i, row)` for the thread's share of `count` entries, after `skipped` of the other
/// side.
template <class Index, class Store>
__device__ void searchRows(const Index *offsets, Index firstRow, Index lastRow, Index begin,
                           int skipped, int count, Store store) {
  int first = threadIdx.x * kThreadSteps - skipped;
  int end = min(first + kThreadSteps, count);
  RowCursor<Index> cursor(offsets, firstRow, lastRow);
  for (int i = max(first, 0); i < end; ++i)
    store(i, cursor.rowAt(begin + i));
}

/// Calls `store(i, row)` for each of `count` entries that begins one of the later rows.
template <class Index, class Store>
__device__ void markRows(const Index *offsets, Index firstRow, Index lastRow, Index begin,
                         int count, Store store) {
  for (int later = 1 + threadIdx.x; later <= lastRow - firstRow; later += kTileThreads) {
    Index row = firstRow + later, start = offsets[row], end = offsets[row + 1];
    if (start < end && start - begin < count)
      store(static_cast<int>(start - begin), row);
  }
}

/// Gives each key the row of the last marked one on its side. That takes a fifth of the
/// instructions of `searchRows`.
template <class Key>
__device__ void spreadRows(Key *keys, int countA, int columnBits, Scan::TempStorage &room) {
  // With this bit the rows of the second side come after those of the first.
  constexpr int kSecondSide = 1 << 30;
  int first = threadIdx.x * kThreadSteps;
  auto rowAt = [&](int slot) {
    return static_cast<int>(keys[slot] >> columnBits) | (slot > countA ? kSecondSide : 0);
  };
  int row = 0;
#pragma unroll
  for (int step = 0; step < kThreadSteps; ++step)
    row = max(row, rowAt(first + step));
  Scan(room).ExclusiveScan(row, row, 0, [](int a, int b) { return max(a, b); });
#pragma unroll
  for (int step = 0; step < kThreadSteps; ++step) {
    row = max(row, rowAt(first + step));
    keys[first + step] |= static_cast<Key>(row & (kSecondSide - 1)) << columnBits;
  }
}

__device__ void depositBits(unsigned *words, int position, unsigned bits) {
  uint64_t shifted = uint64_t{bits} << (position % 32);
  atomicOr(words + position / 32, static_cast<unsigned>(shifted));
  if (shifted >> 32 != 0)
    atomicOr(words + position / 32 + 1, static_cast<unsigned>(shifted >> 32));
}

/// Writes a tile's selection words with their ranks. The whole warp calls it.
__device__ void storeWords(const unsigned *halves, int64_t rank, SelectionWord *words) {
  static_assert(kTileWords <= kWarpSize);
  int lane = threadIdx.x % kWarpSize;
  uint64_t bits = halves[2 * lane] | uint64_t{halves[2 * lane + 1]} << 32;
  int sum = warpPrefixSum(countBits(bits));
  if (lane < kTileWords)
    words[lane] = {bits, rank + sum - countBits(bits)};
}

/// Which side has each of the distinct entries that a thread has merged.
struct MergedRun {
  unsigned inA = 0, inB = 0;
  int size = 0;
};

/// The keys of each side end in one that is above all others.
template <class Key>
__device__ MergedRun mergeRun(const Key *a, int countA, const Key *b, int countB) {
  int firstStep = min(static_cast<int>(threadIdx.x) * kThreadSteps, countA + countB);
  int endStep = min(firstStep + kThreadSteps, countA + countB);
  auto [i, j] = splitMerge(
      firstStep, countA, countB, [=](int i) { return a[i]; }, [=](int i) { return b[i]; });
  MergedRun run;
  for (; i + j < endStep; ++run.size) {
    Key keyA = a[i], keyB = b[j];
    unsigned takesA = keyA <= keyB;
    unsigned takesB = keyB <= keyA;
    run.inA |= takesA << run.size;
    run.inB |= takesB << run.size;
    i += takesA;
    j += takesB;
  }
  return run;
}

/// A key has the row, counted from the tile's first, above the `columnBits` of the column.
template <class Key, class Index>
__device__ MergedRun mergeKeys(const MergeTiles<Index> &tiles, MergeCut<Index> first,
                               MergeCut<Index> last, int columnBits, Key *keys,
                               Scan::TempStorage &room) {
  MergeSplit<Index> begin = first.split;
  auto countA = static_cast<int>(last.split.a - begin.a);
  auto countB = static_cast<int>(last.split.b - begin.b);
  auto addRow = [&](int slot, Index row) {
    keys[slot] |= static_cast<Key>(row - first.row) << columnBits;
  };
  auto addRowOfB = [&](int i, Index row) { addRow(countA + 1 + i, row); };
  loadIndices(tiles.a.columns + begin.a, countA, tiles.b.columns + begin.b, countB,
              [&](int slot, Index column) { keys[slot] = column; });
  if (threadIdx.x == 0)
    keys[countA] = 0;
  if (!tiles.a.offsets) {
    loadIndices(tiles.a.rows + begin.a, countA, tiles.b.rows + begin.b, countB, addRow);
  } else if (__syncthreads(); last.row - first.row > 2 * kTileSlots) {
    // So many rows are mostly empty.
    searchRows(tiles.a.offsets, first.row, last.row, begin.a, 0, countA, addRow);
    searchRows(tiles.b.offsets, first.row, last.row, begin.b, countA, countB, addRowOfB);
  } else {
    markRows(tiles.a.offsets, first.row, last.row, begin.a, countA, addRow);
    markRows(tiles.b.offsets, first.row, last.row, begin.b, countB, addRowOfB);
    __syncthreads();
    spreadRows(keys, countA, columnBits, room);
  }
  __syncthreads();
  if (threadIdx.x == 0)
    keys[countA] = keys[countA + 1 + countB] = ~Key{0};
  __syncthreads();
  return mergeRun(keys, countA, keys + countA + 1, countB);
}

/// It is bound by its instructions, so keys have 32 bits wherever they fit.
template <class Index>
__global__ void __launch_bounds__(kTileThreads, kResidentTiles<Index>)
    mergeTile(const __grid_constant__ MergeTiles<Index> tiles, int columnBits) {
  __shared__ union {
    typename Position<Index>::Key wide[kTileSlots + 1];
    uint32_t narrow[kTileSlots + 1];
  } keys;
  __shared__ unsigned halves[2][2 * kWarpSize];
  __shared__ typename Scan::TempStorage scanRoom;

  halves[threadIdx.x / (2 * kWarpSize)][threadIdx.x % (2 * kWarpSize)] = 0;
  MergeCut<Index> first = tiles.cuts[blockIdx.x], last = tiles.cuts[blockIdx.x + 1];
  MergeSplit<Index> begin = first.split;
  bool isNarrow =
      tiles.a.offsets && columnBits < 32 && last.row - first.row < UINT32_MAX >> columnBits;
  auto [inA, inB, size] =
      isNarrow ? mergeKeys(tiles, first, last, columnBits, keys.narrow, scanRoom)
               : mergeKeys(tiles, first, last, 8 * sizeof(Index), keys.wide, scanRoom);
  int position = 0;
  int tileSize = 0;
  Scan(scanRoom).ExclusiveSum(size, position, tileSize);
  depositBits(halves[0], position, inA);
  depositBits(halves[1], position, inB);
  __syncthreads();

  int64_t firstWord = int64_t{blockIdx.x} * kTileWords;
  if (threadIdx.x < kWarpSize)
    storeWords(halves[0], begin.a, tiles.a.tileWords + firstWord);
  else if (threadIdx.x < 2 * kWarpSize)
    storeWords(halves[1], begin.b, tiles.b.tileWords + firstWord);
  else if (threadIdx.x == 2 * kWarpSize)
    tiles.sizes[blockIdx.x] = tileSize;
}

struct Device : Loops {
  static constexpr int64_t kTileSize = kTileSteps;

  template <class Index>
  static void mergeTiles(Stream &stream, const MergeTiles<Index> &tiles) {
    launch(stream, mergeTile<Index>, blocks(tiles.count, kTileThreads), tiles,
           bitsFor(tiles.columnCount));
  }

  /// A bit moves down by the number of gaps below it, one binary digit of that in each round.
  __device__ static unsigned extractFromHalf(unsigned bits, unsigned mask) {
    unsigned gaps = ~mask << 1;
    bits &= mask;
#pragma unroll
    for (int distance = 1; distance < 32; distance *= 2) {
      unsigned parities = gaps;
#pragma unroll
      for (int reach = 1; reach < 32; reach *= 2)
        parities ^= parities << reach;
      unsigned moving = mask & parities;
      mask = (mask & ~moving) | moving >> distance;
      bits = (bits & ~moving) | (bits & moving) >> distance;
      gaps &= ~parities;
    }
    return bits;
  }

  __device__ static uint64_t extractBits(uint64_t bits, uint64_t mask) {
    auto lowMask = static_cast<unsigned>(mask);
    return extractFromHalf(static_cast<unsigned>(bits), lowMask) |
           uint64_t{extractFromHalf(bits >> 32, mask >> 32)} << __popc(lowMask);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<CommonMergeKernels<Device>>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
