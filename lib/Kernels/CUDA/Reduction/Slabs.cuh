// For segments of few columns. A block takes one tile, and one *slab* of up to four adjacent
// columns.
#pragma once

#include "Kernels/CUDA/Core/Launch.cuh"
#include "sparse-mlir/Kernels/Core/Combine.h"

namespace sparse_mlir::kernels::cuda {

/// The elements of an average tile.
constexpr int kTileElements = 2048;
/// The fewest lanes that share a short segment, and so the widest slab.
constexpr int kSmallTeam = 4;

/// Columns are dealt out to consecutive blocks in slabs of `1 << shift`. A thread keeps to one.
struct Slabs {
  int64_t columns;
  int shift;
  unsigned count;

  SPARSE_INLINE static constexpr Slabs of(int64_t columns, int widest = kSmallTeam) {
    int shift = 0;
    while (1 << shift < widest && 1 << shift < columns)
      ++shift;
    return {columns, shift, static_cast<unsigned>(ceilDiv(columns, 1 << shift))};
  }

  SPARSE_INLINE int width() const { return 1 << shift; }
  /// The number of this block among those of its slab.
  __device__ unsigned block() const { return blockIdx.x / count; }
  /// Threads that pad the last slab read the last column, and must not write.
  __device__ bool isPadding() const { return paddedColumn() >= columns; }
  __device__ int64_t column() const { return std::min(paddedColumn(), columns - 1); }

private:
  __device__ int64_t paddedColumn() const {
    return (int64_t{blockIdx.x % count} << shift) + (threadIdx.x & (width() - 1));
  }
};

constexpr int kAnyColumns = 0;

/// Gives each lane the total of its column among `kTeam` lanes. The whole warp must call it.
template <int kTeam, class T, class Combine>
__device__ __forceinline__ T reduceColumnsOfTeam(T value, Combine combine, Slabs slabs) {
#pragma unroll
  for (int distance = kTeam / 2; distance > 0; distance /= 2)
    if (distance >= slabs.width())
      value = combine(value, shuffleWordsXor(value, distance));
  return value;
}

/// Gives each thread the total of its column in the block.
template <class T, class Combine>
__device__ __forceinline__ T reduceColumnsOfBlock(T value, Combine combine, Slabs slabs) {
  __shared__ T ofWarps[kBlockSize];
  ofWarps[threadIdx.x] = reduceColumnsOfTeam<kWarpSize>(value, combine, slabs);
  __syncthreads();
  value = ofWarps[threadIdx.x % kWarpSize];
  for (int first = kWarpSize; first < kBlockSize; first += kWarpSize)
    value = combine(value, ofWarps[first + threadIdx.x % kWarpSize]);
  __syncthreads();
  return value;
}

} // namespace sparse_mlir::kernels::cuda
