// Products of 16 rows of a strip with the rows that a tile's columns point to, by one warp.
//
// Sums lie as `mma` has them, in *fragments* of 16 rows and 8 columns. A lane has two rows and two
// columns of each. So the result of one product is the left operand of the next as it is.
#pragma once

#include "TileKernels.cuh"

namespace sparse_mlir::kernels::cuda {

constexpr int kFragmentRows = 16, kFragmentColumns = 8, kFragmentCells = 4;

/// Of this lane's cell of a fragment. Cells 0 and 1 are in its first row, and 2 and 3 in its
/// second.
__device__ __forceinline__ int rowOfCell(int cell) { return laneNumber() / 4 + cell / 2 * 8; }
__device__ __forceinline__ int columnOfCell(int fragment, int cell) {
  return fragment * kFragmentColumns + laneNumber() % 4 * 2 + cell % 2;
}

template <int kColumns>
struct Fragments {
  static constexpr int kCount = kColumns / kFragmentColumns;

  /// Calls `visit(value, fragment, cell)` for each of this lane's cells.
  template <class Visit>
  __device__ __forceinline__ void forEach(const Visit &visit) {
#pragma unroll
    for (int fragment = 0; fragment < kCount; ++fragment)
#pragma unroll
      for (int cell = 0; cell < kFragmentCells; ++cell)
        visit(cells[fragment][cell], fragment, cell);
  }

  float cells[kCount][kFragmentCells] = {};
};

/// Adds the dot products of 16 rows with `kColumns` others, which are zeros beyond `features`.
template <class T, bool kIsTf32, int kColumns, int kPitch>
__device__ __forceinline__ void addDots(const T (*own)[kPitch], const T (*others)[kPitch],
                                        int features, Fragments<kColumns> &sums) {
  constexpr int kPack = kPackWidth<T>;
  int lane = laneNumber();
  if constexpr (kIsHalf<T> || kIsTf32) {
#pragma unroll
    for (int k = 0; k < kPitch - kPack; k += 2 * kPack) {
      if (k >= features)
        break;
      uint4 left = loadFragments<false>(&own[lane % 16][k + lane / 16 * kPack]);
#pragma unroll
      for (int j = 0; j < sums.kCount; j += 2) {
        uint4 both = loadFragments<false>(
            &others[j * kFragmentColumns + lane / 16 * 8 + lane % 8][k + lane / 8 % 2 * kPack]);
        multiplyFragments<T>(left, both.x, both.y, sums.cells[j]);
        multiplyFragments<T>(left, both.z, both.w, sums.cells[j + 1]);
      }
    }
  } else {
#pragma unroll 1
    for (int k = 0; k < features; k += kPack) {
      Pack<T> left[] = {loadPack<kPack>(&own[rowOfCell(0)][k]),
                        loadPack<kPack>(&own[rowOfCell(2)][k])};
      sums.forEach([&](float &sum, int fragment, int cell) {
        Pack<T> right = loadPack<kPack>(&others[columnOfCell(fragment, cell)][k]);
#pragma unroll
        for (int term = 0; term < kPack; ++term)
          sum = fmaf(left[cell / 2][term], right[term], sum);
      });
    }
  }
}

/// Rounds two neighbours into one word.
template <class T>
__device__ __forceinline__ unsigned narrowPair(const float *pair) {
  if constexpr (std::is_same_v<T, Half>)
    return bitCast<unsigned>(__half2_raw(__floats2half2_rn(pair[0], pair[1])));
  else
    return bitCast<unsigned>(__nv_bfloat162_raw(__floats2bfloat162_rn(pair[0], pair[1])));
}

/// Adds `weights`, which the tensor cores round, times `kColumns` rows of so many `features`.
template <class T, bool kIsTf32, int kColumns, int kPitch, int kFeatures>
__device__ __forceinline__ void addWeighted(const Fragments<kColumns> &weights,
                                            const T (*rows)[kPitch], int features,
                                            Fragments<kFeatures> &sums) {
  int lane = laneNumber();
#pragma unroll
  for (int j = 0; j < weights.kCount; j += kIsHalf<T> ? 2 : 1) {
    const float *cells = weights.cells[j];
    if constexpr (kIsHalf<T>) {
      const float *next = weights.cells[j + 1];
      uint4 left{narrowPair<T>(cells), narrowPair<T>(cells + 2), narrowPair<T>(next),
                 narrowPair<T>(next + 2)};
#pragma unroll
      for (int n = 0; n < sums.kCount; n += 2) {
        if (n * kFragmentColumns >= features)
          break;
        uint4 both = loadFragments<true>(
            &rows[j * kFragmentColumns + lane % 16][n * kFragmentColumns + lane / 16 * 8]);
        multiplyFragments<T>(left, both.x, both.y, sums.cells[n]);
        multiplyFragments<T>(left, both.z, both.w, sums.cells[n + 1]);
      }
    } else if constexpr (kIsTf32) {
      // Any order of the depth will do, so each lane brings the two columns that it has.
      auto left = bitCast<uint4>(Pack<float>{{cells[0], cells[2], cells[1], cells[3]}});
#pragma unroll
      for (int n = 0; n < sums.kCount; ++n) {
        if (n * kFragmentColumns >= features)
          break;
        int feature = n * kFragmentColumns + lane / 4;
        multiplyFragments<T>(left, bitCast<unsigned>(rows[columnOfCell(j, 0)][feature]),
                             bitCast<unsigned>(rows[columnOfCell(j, 1)][feature]), sums.cells[n]);
      }
    } else {
#pragma unroll 1
      for (int holder = 0; holder < 4; ++holder)
#pragma unroll
        for (int odd = 0; odd < 2; ++odd) {
          float left[] = {shuffleFrom(cells[odd], holder, 4),
                          shuffleFrom(cells[2 + odd], holder, 4)};
          const T *row = rows[j * kFragmentColumns + 2 * holder + odd];
          sums.forEach([&](float &sum, int fragment, int cell) {
            sum = fmaf(left[cell / 2], loadPack<2>(row + columnOfCell(fragment, 0))[cell % 2], sum);
          });
        }
    }
  }
}

} // namespace sparse_mlir::kernels::cuda
