// A warp's 16 rows of sums, as the tensor cores have them: in *fragments* of 8 columns. A lane has
// two rows and two columns of each. So the result of one product is the left operand of the next as
// it is.
#pragma once

#include "Pack.cuh"
#include "Warp.cuh"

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

  /// Whether this lane has an Inf or a NaN in its first or second row.
  __device__ __forceinline__ bool hasNonFinite(int own) const {
    float probe = 0;
#pragma unroll
    for (const auto &fragment : cells)
      probe = fmaf(fragment[2 * own], 0, fmaf(fragment[2 * own + 1], 0, probe));
    return isnan(probe);
  }

  float cells[kCount][kFragmentCells];
};

/// Rounds two neighbours into one word.
template <class T>
__device__ __forceinline__ unsigned narrowPair(const float *pair) {
  if constexpr (std::is_same_v<T, Half>)
    return bitCast<unsigned>(__half2_raw(__floats2half2_rn(pair[0], pair[1])));
  else
    return bitCast<unsigned>(__nv_bfloat162_raw(__floats2bfloat162_rn(pair[0], pair[1])));
}

/// Swaps `high` of each lane that lacks `bit` in its number with `low` of its partner.
template <class Word>
__device__ __forceinline__ void swapAcross(Word &low, Word &high, int bit) {
  bool isUpper = (laneNumber() & bit) != 0;
  Word received = shuffleXor(isUpper ? low : high, bit);
  low = isUpper ? received : low;
  high = isUpper ? high : received;
}

/// Rounds the first or second row of each lane, and stores `width` of its columns unless `row` is
/// null. The four lanes of a row first trade their pairs for whole packs. The whole warp calls it.
template <class T, int kColumns>
__device__ __forceinline__ void storeRow(const Fragments<kColumns> &sums, int own, T *row,
                                         int width, bool isInPacks) {
  constexpr int kPack = kPackWidth<T>, kTogether = kPack / 2;
  int lane = laneNumber() % 4;
#pragma unroll
  for (int first = 0; first < sums.kCount; first += kTogether) {
    auto pair = [&](int index) { return sums.cells[first + index] + 2 * own; };
    Pack<T> pack;
    int column = first * kFragmentColumns;
    if constexpr (kIsHalf<T>) {
      uint4 words{narrowPair<T>(pair(0)), narrowPair<T>(pair(1)), narrowPair<T>(pair(2)),
                  narrowPair<T>(pair(3))};
      swapAcross(words.x, words.y, 1);
      swapAcross(words.z, words.w, 1);
      swapAcross(words.x, words.z, 2);
      swapAcross(words.y, words.w, 2);
      pack = bitCast<Pack<T>>(words);
      column += lane * kPack;
    } else {
      pack = {{pair(0)[0], pair(0)[1], pair(1)[0], pair(1)[1]}};
      swapAcross(pack[0], pack[2], 1);
      swapAcross(pack[1], pack[3], 1);
      column += lane % 2 * kFragmentColumns + lane / 2 * kPack;
    }
    if (row && column < width)
      storePackFirst(row + column, pack, width - column, isInPacks);
  }
}

} // namespace sparse_mlir::kernels::cuda
