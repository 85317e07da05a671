// SDDMM along the pieces of a large pattern. A group of lanes keeps its piece's row of `lhs` in
// registers, while a `GatherPipeline` brings the rows of `rhs`.
#pragma once

#include "GatherPipeline.cuh"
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
  constexpr int kWidth = kPackWidth<T>;
  int64_t index = int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
  Piece piece = index < problem.pieces.count ? problem.pieces.pieces[index] : Piece();
  int64_t row = piece.kind() == Piece::Chunk ? problem.cuts[piece.owner()].segment : piece.owner();
  int left = piece.length();
  int features = problem.shape.features;
  int lane = threadIdx.x % kLineLanes;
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

  using Word = GatherPipeline::Word;
  using Row = Word[Packs];
  GatherPipeline pipeline{
      problem.pattern,
      inRegisters(reinterpret_cast<const Word *>(problem.rhsRow<T>(0, 0) + position)),
      static_cast<unsigned>(problem.shape.width()) / kWidth,
      static_cast<int>(piece.firstEntry() + lane), left};
  auto load = [&](Row &gathered, const Word *from, bool isInPiece) {
#pragma unroll
    for (int pack = 0; pack < Packs; ++pack)
      if (isInPiece && exists(pack))
        gathered[pack] = __ldg(from + pack * kLineLanes);
  };
  auto multiplyBatch = [&](const auto &forEachRow) {
    A sums[kLineLanes] = {};
    forEachRow([&](int step, const auto &gathered) {
#pragma unroll
      for (int pack = 0; pack < Packs; ++pack)
#pragma unroll
        for (int k = 0; k < kWidth; ++k)
          sums[step] += own[pack][k] * bitCast<LoadedPack<T, kWidth>>(gathered[pack])[k];
    });
    A sum = transposeAndSum(sums);
#pragma unroll
    for (unsigned distance = kLineLanes; distance < kWarpSize; distance *= 2)
      if (distance < blockDim.x)
        sum += shuffleWordsXor(sum, distance);
    if (static_cast<int>(threadIdx.x) < min(pipeline.left, kLineLanes))
      static_cast<T *>(problem.result.data)[pipeline.entry * problem.shape.heads + blockIdx.y] =
          narrow<T>(sum);
  };
  pipeline.run<Row, 4 / Packs>(load, multiplyBatch);
}

} // namespace sparse_mlir::kernels::cuda
