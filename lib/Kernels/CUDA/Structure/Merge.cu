#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Structure/Merge.h"
#include "Rows.cuh"

#include <cub/block/block_scan.cuh>

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kTileThreads = 128;
/// Odd, so that the runs of neighbouring threads begin in different banks.
constexpr int kThreadSteps = 15;
constexpr int kTileSteps = kTileThreads * kThreadSteps;
constexpr int kTileWords = selectionWords(kTileSteps);
/// Searches are bound by latency, so occupancy is as high as shared memory allows.
template <class Index>
constexpr int kResidentTiles = 48 / sizeof(Index);

/// Calls `store(slot, index)` for the indices of `a` and then, a slot further on, those of `b`.
template <class Index, class Store>
__device__ void loadIndices(const Index *a, int countA, const Index *b, int countB, Store store) {
  Index loaded[kThreadSteps + 1];
#pragma unroll
  for (int step = 0; step <= kThreadSteps; ++step)
    if (int i = step * kTileThreads + threadIdx.x; i < countA + countB)
      loaded[step] = *(i < countA ? a + i : b + (i - countA));
#pragma unroll
  for (int step = 0; step <= kThreadSteps; ++step)
    if (int i = step * kTileThreads + threadIdx.x; i < countA + countB)
      store(i < countA ? i : i + 1, loaded[step]);
}

/// Fills in the rows of the thread's share of `count` positions, after `skipped` of the other side.
template <class Index>
__device__ void deriveRows(const Index *offsets, Index firstRow, Index lastRow, Index begin,
                           int skipped, int count, Position<Index> *positions) {
  int first = threadIdx.x * kThreadSteps - skipped;
  int end = threadIdx.x == kTileThreads - 1 ? count : min(first + kThreadSteps, count);
  RowCursor<Index> cursor(offsets, firstRow, lastRow);
  for (int i = max(first, 0); i < end; ++i)
    positions[i].row = cursor.rowAt(begin + i);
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

template <class Index>
__global__ void __launch_bounds__(kTileThreads, kResidentTiles<Index>)
    mergeTile(MergeTiles<Index> tiles) {
  using Scan = cub::BlockScan<int, kTileThreads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ Position<Index> positions[kTileSteps + 3];
  __shared__ unsigned halves[2][2 * kWarpSize];
  __shared__ typename Scan::TempStorage scanRoom;

  auto [begin, firstRow] = tiles.cuts[blockIdx.x];
  auto [end, lastRow] = tiles.cuts[blockIdx.x + 1];
  auto countA = static_cast<int>(end.a - begin.a);
  auto countB = static_cast<int>(end.b - begin.b);
  Position<Index> *a = positions;
  Position<Index> *b = positions + countA + 1;
  loadIndices(tiles.a.columns + begin.a, countA, tiles.b.columns + begin.b, countB,
              [&](int slot, Index column) { positions[slot].column = column; });
  if (tiles.a.offsets) {
    deriveRows(tiles.a.offsets, firstRow, lastRow, begin.a, 0, countA, a);
    deriveRows(tiles.b.offsets, firstRow, lastRow, begin.b, countA, countB, b);
  } else {
    loadIndices(tiles.a.rows + begin.a, countA, tiles.b.rows + begin.b, countB,
                [&](int slot, Index row) { positions[slot].row = row; });
  }
  if (threadIdx.x == 0)
    a[countA] = b[countB] = Position<Index>::beyondAll();
  halves[threadIdx.x / (2 * kWarpSize)][threadIdx.x % (2 * kWarpSize)] = 0;
  __syncthreads();

  int firstStep = min(static_cast<int>(threadIdx.x) * kThreadSteps, countA + countB);
  int endStep = min(firstStep + kThreadSteps, countA + countB);
  auto [i, j] = splitPositions(firstStep, a, countA, b, countB);
  unsigned inA = 0;
  unsigned inB = 0;
  int size = 0;
  for (; i + j < endStep; ++size) {
    auto keyA = a[i].key();
    auto keyB = b[j].key();
    unsigned takesA = keyA <= keyB;
    unsigned takesB = keyB <= keyA;
    inA |= takesA << size;
    inB |= takesB << size;
    i += takesA;
    j += takesB;
  }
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
    launch(stream, mergeTile<Index>, blocks(tiles.count, kTileThreads), tiles);
  }

  __device__ static uint64_t extractBits(uint64_t bits, uint64_t mask) {
    return extractBitByBit(bits, mask);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<CommonMergeKernels<Device>>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
