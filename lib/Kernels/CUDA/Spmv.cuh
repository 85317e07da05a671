// Sparse times one dense column. A block takes a tile of the schedule: it reads the entries in
// order whatever rows they are in, and then sums the products of each row from shared memory.
#pragma once

#include "Collective.cuh"
#include "Pack.cuh"
#include "sparse-mlir/Kernels/Spmm.h"

namespace sparse_mlir::kernels::cuda::spmv {

constexpr int kThreads = 128;
constexpr int kLeastResidentBlocks = 12;
constexpr int kEntriesPerThread = 8;
constexpr int kTileSize = kThreads * kEntriesPerThread;
constexpr int kLanesPerRow = 2;
/// A whole warp sums a row that is longer than this.
constexpr int kLongRow = 24 * kLanesPerRow;

/// A row's entries, counted from the start of the tile.
struct Span {
  int first;
  int end;
};

template <class T>
__device__ __forceinline__ void multiplyEntries(const int32_t *columns, const T *values,
                                                const T *vector, int count,
                                                Accumulator<T> *products) {
#pragma unroll 1
  for (int base = 0; base < count; base += kTileSize) {
    int first = base + threadIdx.x;
    int32_t column[kEntriesPerThread];
    T value[kEntriesPerThread];
    T gathered[kEntriesPerThread];
#pragma unroll
    for (int step = 0; step < kEntriesPerThread; ++step) {
      int entry = min(first + step * kThreads, count - 1);
      column[step] = loadPackOnce<1>(columns + entry)[0];
      value[step] = loadPackOnce<1>(values + entry)[0];
    }
    // Without these the compiler saves registers by waiting for each load before it starts more.
    __syncwarp();
#pragma unroll
    for (int step = 0; step < kEntriesPerThread; ++step)
      gathered[step] = vector[column[step]];
    __syncwarp();
#pragma unroll
    for (int step = 0; step < kEntriesPerThread; ++step)
      products[first + step * kThreads] = widen(value[step]) * widen(gathered[step]);
  }
}

template <int Lanes, class A>
__device__ __forceinline__ A sumAcross(const A *products, Span span) {
  A sum = 0;
#pragma unroll 4
  for (int entry = span.first + threadIdx.x % Lanes; entry < span.end; entry += Lanes)
    sum += products[entry];
  return warpReduce(sum, Sum(), Lanes);
}

/// The sum of each lane's span. The whole warp calls it.
template <class A>
__device__ __forceinline__ A sumRows(const A *products, Span span) {
  bool isLong = span.end - span.first > kLongRow;
  A sum = sumAcross<kLanesPerRow>(products, isLong ? Span{} : span);
  unsigned waiting = __ballot_sync(kFullWarp, isLong && threadIdx.x % kLanesPerRow == 0);
  for (; waiting != 0; waiting &= waiting - 1) {
    int owner = __ffs(waiting) - 1;
    A longSum = sumAcross<kWarpSize>(products, {__shfl_sync(kFullWarp, span.first, owner),
                                                __shfl_sync(kFullWarp, span.end, owner)});
    if (threadIdx.x % kWarpSize == owner)
      sum = longSum;
  }
  return sum;
}

/// For sums and means of floats, with 32-bit indices and one vector.
template <class T>
__global__ void __launch_bounds__(kThreads, kLeastResidentBlocks)
    multiplyTiles(const __grid_constant__ SpmmProblem problem,
                  const __grid_constant__ ScheduleView schedule, Accumulator<T> *chunkResults) {
  constexpr int kRowsPerPass = kThreads / kLanesPerRow;
  __shared__ Accumulator<T> products[2 * kTileSize];
  Tile tile = schedule.tile(blockIdx.x);
  int firstEntry = static_cast<int>(tile.firstEntry);
  int entryCount = static_cast<int>(tile.endEntry - tile.firstEntry);
  int rowCount = static_cast<int>(tile.endSegment - tile.firstSegment);
  const int32_t *offsets = static_cast<const int32_t *>(schedule.offsets.data) + tile.firstSegment;
  auto spanOf = [&](int row) {
    return row < rowCount ? Span{max(offsets[row] - firstEntry, 0),
                                 min(offsets[row + 1] - firstEntry, entryCount)}
                          : Span{};
  };

  int row = threadIdx.x / kLanesPerRow;
  Span span = spanOf(row);
  multiplyEntries(static_cast<const int32_t *>(problem.pattern.columns.data) + firstEntry,
                  static_cast<const T *>(problem.values.data) + firstEntry,
                  static_cast<const T *>(problem.dense.data), entryCount, products);
  __syncthreads();
  for (; __any_sync(kFullWarp, row < rowCount); row += kRowsPerPass) {
    Span next = spanOf(row + kRowsPerPass);
    Accumulator<T> sum = sumRows(products, span);
    if (row < rowCount && threadIdx.x % kLanesPerRow == 0) {
      if (row == 0 && tile.startsWithChunk)
        chunkResults[blockIdx.x] = sum;
      else
        static_cast<T *>(problem.result)[tile.firstSegment + row] =
            problem.finish<T>(sum, span.end - span.first, 0);
    }
    span = next;
  }
}

} // namespace sparse_mlir::kernels::cuda::spmv
