// Dot products along the pieces of rows, for a large pattern. A group of lanes keeps its piece's
// row of `lhs` in registers, and gathers the rows of `rhs` for a run of entries at a time.
#pragma once

#include "Kernels/CUDA/Core/Launch.cuh"
#include "Kernels/CUDA/Core/Loads.cuh"
#include "sparse-mlir/Kernels/Core/Combine.h"
#include "sparse-mlir/Kernels/Matmul/Sddmm.h"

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
      sums[k] = Sum()(kept, shuffleWordsXor(sent, half));
    }
  }
  return sums[0];
}

/// A block is lanes by pieces, and the grid is blocks by heads. The lanes are 8, 16 or 32, and
/// their `Packs` packs, in consecutive lines, cover the features.
template <class T, int Packs>
__global__ void __launch_bounds__(kBlockSize, sizeof(T) == 4 ? 4 : 3)
    multiplyAlongPieces(const __grid_constant__ SddmmProblem problem) {
  using A = Accumulator<T>;
  constexpr int kRun = kLineLanes;
  constexpr int kWidth = kPackWidth<T>;
  constexpr int kInFlight = 4 / Packs;
  int64_t index = int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
  Piece piece = index < problem.pieces.count ? problem.pieces.pieces[index] : Piece();
  int64_t row = piece.kind() == Piece::Chunk ? problem.cuts[piece.owner()].segment : piece.owner();
  int left = piece.length();
  int features = problem.shape.features;
  int rowBytes = problem.shape.width() * sizeof(T);
  int lane = threadIdx.x % kRun;
  int feature = (lane + (threadIdx.x - lane) * Packs) * kWidth;
  int position = blockIdx.y * features + feature;

  // Packs beyond the features stay zero on both sides.
  auto exists = [&](int pack) { return feature + pack * kLineLanes * kWidth < features; };
  Pack<A, kWidth> own[Packs] = {};
#pragma unroll
  for (int pack = 0; pack < Packs; ++pack)
    if (left > 0 && exists(pack))
      own[pack] = widenPack(
          loadPackOnce<kWidth>(problem.lhsRow<T>(0, row) + position + pack * kLineLanes * kWidth));

  // A lane has one column of this run of entries, and one of the next.
  int entry = piece.firstEntry() + lane;
  auto columnAfter = [&](int distance) {
    const auto *columns = static_cast<const int32_t *>(problem.pattern.columns.data);
    return lane + distance < left ? __ldg(columns + entry + distance) : 0;
  };
  int column = columnAfter(0);
  int nextColumn = columnAfter(kRun);
  const T *rhs = settled(problem.rhsRow<T>(0, 0) + position);
  detail::Word<16> gathered[kInFlight][Packs] = {};
  auto gather = [&](int step) {
    const T *from = rowAddress(
        rhs, shuffleFrom(step < kRun ? column : nextColumn, step % kRun, kRun), rowBytes);
#pragma unroll
    for (int pack = 0; pack < Packs; ++pack)
      if (step < left && exists(pack))
        gathered[step % kInFlight][pack] =
            __ldg(reinterpret_cast<const detail::Word<16> *>(from) + pack * kLineLanes);
  };
#pragma unroll
  for (int step = 0; step < kInFlight; ++step)
    gather(step);

#pragma unroll 1
  for (; warpAny(left > 0); left -= kRun, entry += kRun) {
    int laterColumn = columnAfter(2 * kRun);
    A sums[kRun] = {};
#pragma unroll
    for (int step = 0; step < kRun; ++step) {
#pragma unroll
      for (int pack = 0; pack < Packs; ++pack) {
        auto other = bitCast<Pack<T>>(gathered[step % kInFlight][pack]);
#pragma unroll
        for (int k = 0; k < kWidth; ++k)
          sums[step] += own[pack][k] * widen(other[k]);
      }
      // Each gather starts as soon as its registers are free.
      gather(step + kInFlight);
    }
    A sum = transposeAndSum(sums);
#pragma unroll
    for (unsigned distance = kRun; distance < kWarpSize; distance *= 2)
      if (distance < blockDim.x)
        sum += shuffleWordsXor(sum, distance);
    if (static_cast<int>(threadIdx.x) < min(left, kRun))
      static_cast<T *>(problem.result.data)[entry * problem.shape.heads + blockIdx.y] =
          narrow<T>(sum);
    column = nextColumn;
    nextColumn = laterColumn;
  }
}

} // namespace sparse_mlir::kernels::cuda
