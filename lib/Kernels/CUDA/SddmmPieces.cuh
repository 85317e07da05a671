// Dot products along the pieces of rows, for a large pattern. A group of lanes keeps its piece's
// row of `lhs` in registers, and gathers the rows of `rhs` for a run of entries at a time.
#pragma once

#include "Collective.cuh"
#include "ProductLoads.cuh"
#include "sparse-mlir/Kernels/Sddmm.h"

namespace sparse_mlir::kernels::cuda {

/// The sum of `sums[k]` over a group's lanes, in its lane `k`.
template <class A, int Lanes>
__device__ __forceinline__ A transposeAndSum(A (&sums)[Lanes]) {
#pragma unroll
  for (int half = Lanes / 2; half > 0; half /= 2) {
    bool isUpper = (threadIdx.x & half) != 0;
#pragma unroll
    for (int k = 0; k < half; ++k) {
      A kept = isUpper ? sums[k + half] : sums[k];
      A sent = isUpper ? sums[k] : sums[k + half];
      sums[k] = Sum()(kept, shuffleXor(sent, half));
    }
  }
  return sums[0];
}

/// A block is lanes by pieces, and the grid is blocks by heads. The lanes are a power of two from 4
/// to 32, and their `Packs` packs cover the features.
template <class T, int Packs>
__global__ void __launch_bounds__(kBlockSize, 3)
    multiplyAlongPieces(const __grid_constant__ SddmmProblem problem) {
  using A = Accumulator<T>;
  constexpr int kRun = 4;
  constexpr int kWidth = kPackWidth<T>;
  int64_t index = int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
  Piece piece = index < problem.pieces.count ? problem.pieces.pieces[index] : Piece();
  int64_t row = piece.kind() == Piece::Chunk ? problem.cuts[piece.owner()].segment : piece.owner();
  int first = piece.firstEntry();
  int length = piece.length();
  int features = problem.shape.features;
  int rowBytes = problem.shape.width() * sizeof(T);

  // A lane beyond the features repeats the last pack, and leaves it out of the sum.
  const T *rhs[Packs];
  bool counts[Packs];
  Pack<A, kWidth> own[Packs] = {};
#pragma unroll
  for (int pack = 0; pack < Packs; ++pack) {
    int feature = (pack * blockDim.x + threadIdx.x) * kWidth;
    int position = blockIdx.y * features + min(feature, features - kWidth);
    counts[pack] = feature < features;
    rhs[pack] = settled(problem.rhsRow<T>(0, 0) + position);
    if (length > 0)
      own[pack] = widenPack(loadPackOnce<kWidth>(problem.lhsRow<T>(0, row) + position));
  }

  const auto *columns = static_cast<const int32_t *>(problem.pattern.columns.data);
  int nnz = problem.pattern.nnz;
  auto columnsFrom = [&](int base) {
    return base < first + length ? loadPackFirst<kRun>(columns + base, min(nnz - base, kRun))
                                 : Pack<int32_t, kRun>{};
  };
  int base = first & -kRun;
  Pack<int32_t, kRun> next = columnsFrom(base);
#pragma unroll 1
  for (; __any_sync(kFullWarp, base < first + length); base += kRun) {
    auto isInside = [&](int step) {
      return static_cast<unsigned>(base - first + step) < static_cast<unsigned>(length);
    };
    Pack<T, kWidth> gathered[kRun][Packs];
#pragma unroll
    for (int step = 0; step < kRun; ++step)
      if (isInside(step))
#pragma unroll
        for (int pack = 0; pack < Packs; ++pack)
          gathered[step][pack] =
              loadPackReadOnly<kWidth>(rowAddress(rhs[pack], next[step], rowBytes));
    next = columnsFrom(base + kRun);
    // Or else the compiler saves registers by waiting for each gather before it starts the next.
    __syncwarp();
    A sums[kRun] = {};
#pragma unroll
    for (int step = 0; step < kRun; ++step)
#pragma unroll
      for (int pack = 0; pack < Packs; ++pack)
        if (counts[pack] && isInside(step))
#pragma unroll
          for (int k = 0; k < kWidth; ++k)
            sums[step] += own[pack][k] * widen(gathered[step][pack][k]);
    A sum = transposeAndSum(sums);
#pragma unroll
    for (unsigned distance = kRun; distance < kWarpSize; distance *= 2)
      if (distance < blockDim.x)
        sum += shuffleXor(sum, distance);
    if (threadIdx.x < kRun && isInside(threadIdx.x))
      static_cast<T *>(
          problem.result.data)[(base + threadIdx.x) * problem.shape.heads + blockIdx.y] =
          narrow<T>(sum);
  }
}

} // namespace sparse_mlir::kernels::cuda
