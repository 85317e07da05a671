// Products of 16 rows of a strip with the rows that a tile's columns point to, by one warp.
#pragma once

#include "Kernels/CUDA/Core/Fragments.cuh"
#include "TileKernels.cuh"

namespace sparse_mlir::kernels::cuda {

/// Adds the dot products of 16 rows with `kColumns` others, which are zeros beyond `features`.
template <class T, bool kIsTf32, int kColumns, class Own, class Others>
__device__ __forceinline__ void addDots(TileCorner<Own> own, TileCorner<Others> others,
                                        int features, Fragments<kColumns> &sums) {
  constexpr int kPack = kPackWidth<T>;
  int lane = laneNumber();
  if constexpr (kIsHalf<T> || kIsTf32) {
#pragma unroll
    for (int k = 0; k < Own::kColumns; k += 2 * kPack) {
      if (k >= features)
        break;
      uint4 left = loadFragments<false>(own.at(lane % 16, k + lane / 16 * kPack));
#pragma unroll
      for (int j = 0; j < sums.kCount; j += 2) {
        uint4 both = loadFragments<false>(
            others.at(j * kFragmentColumns + lane / 16 * 8 + lane % 8, k + lane / 8 % 2 * kPack));
        multiplyFragments<T>(left, both.x, both.y, sums.cells[j]);
        multiplyFragments<T>(left, both.z, both.w, sums.cells[j + 1]);
      }
    }
  } else {
#pragma unroll 1
    for (int k = 0; k < features; k += kPack) {
      Pack<T> left[] = {loadPack<kPack>(own.at(rowOfCell(0), k)),
                        loadPack<kPack>(own.at(rowOfCell(2), k))};
      sums.forEach([&](float &sum, int fragment, int cell) {
        Pack<T> right = loadPack<kPack>(others.at(columnOfCell(fragment, cell), k));
#pragma unroll
        for (int term = 0; term < kPack; ++term)
          sum = fmaf(left[cell / 2][term], right[term], sum);
      });
    }
  }
}

/// Adds `weights`, which the tensor cores round, times `kColumns` rows of so many `features`.
template <bool kIsTf32, int kColumns, class Tile, int kFeatures>
__device__ __forceinline__ void addWeighted(const Fragments<kColumns> &weights,
                                            TileCorner<Tile> rows, int features,
                                            Fragments<kFeatures> &sums) {
  int lane = laneNumber();
#pragma unroll
  for (int j = 0; j < weights.kCount; ++j) {
    const float *cells = weights.cells[j];
    if constexpr (kIsTf32) {
      // Any order of the depth will do, so each lane brings the two columns that it has.
      auto left = bitCast<uint4>(Pack<float>{{cells[0], cells[2], cells[1], cells[3]}});
#pragma unroll
      for (int n = 0; n < sums.kCount; ++n) {
        if (n * kFragmentColumns >= features)
          break;
        int feature = n * kFragmentColumns + lane / 4;
        multiplyFragments<float>(left, bitCast<unsigned>(*rows.at(columnOfCell(j, 0), feature)),
                                 bitCast<unsigned>(*rows.at(columnOfCell(j, 1), feature)),
                                 sums.cells[n]);
      }
    } else {
#pragma unroll 1
      for (int holder = 0; holder < 4; ++holder)
#pragma unroll
        for (int odd = 0; odd < 2; ++odd) {
          float left[] = {shuffleFrom(cells[odd], holder, 4),
                          shuffleFrom(cells[2 + odd], holder, 4)};
          const float *row = rows.at(j * kFragmentColumns + 2 * holder + odd, 0);
          sums.forEach([&](float &sum, int fragment, int cell) {
            sum = fmaf(left[cell / 2], loadPack<2>(row + columnOfCell(fragment, 0))[cell % 2], sum);
          });
        }
    }
  }
}

} // namespace sparse_mlir::kernels::cuda
