// What the kernels for dense tiles share.
#pragma once

#include "Kernels/CUDA/Core/WarpProduct.cuh"
#include "Kernels/Common/Tiles/StoredEntries.h"
#include "sparse-mlir/Kernels/Tiles/TileProducts.h"

namespace sparse_mlir::kernels::cuda {

using TileTypes = TypeList<Half, BFloat16, float>;

/// Looking for tiles makes the host wait. Graphs, which may be new in every step, mostly have rows
/// too short for any.
inline bool mayGainByTiles(DType dtype, int64_t rowCount, int64_t nnz) {
  constexpr int64_t kShortestRows = 40;
  return dtype != DType::F64 && nnz / kShortestRows >= rowCount;
}

/// Picks the cost for the arithmetic that a type gets.
inline double costFor(DType dtype, bool allowsTf32, double half, double tf32, double single) {
  return isHalf(dtype) ? half : allowsTf32 ? tf32 : single;
}

/// Of a product that writes `bytes` for each position of the matrix, and then takes `picoseconds`.
/// All times are an H100's.
inline double costOfWrittenOut(const ProductKind &kind, double bytes, double picoseconds) {
  constexpr double kLaunches = 20e6, kEntry = 2, kByte = 0.4, kByteByRows = 0.14;
  auto entries = static_cast<double>(kind.nnz);
  auto rowBytes = static_cast<double>(kind.shape.copies * kind.shape.features * sizeOf(kind.dtype));
  return (kLaunches + entries * kEntry + kind.positions() * bytes * kByte + picoseconds) /
         (entries * rowBytes * kByteByRows);
}

/// The most terms that the kernels for products add in their registers.
inline int64_t longestSum(DType dtype) {
  return 2 * (isHalf(dtype) ? kRunDepth<Half> : kRunDepth<float>);
}

/// The pack from position `first` on of a row, which stores a value for each of its `bits`. Those
/// lie `stride` apart.
template <class T>
__device__ __forceinline__ Pack<T> spreadPack(uint64_t bits, unsigned first, const T *values,
                                              int64_t stride) {
  values += countBits(lowBits(bits, first)) * stride;
  auto own = static_cast<unsigned>(bits >> first);
  Pack<T> pack{};
#pragma unroll
  for (int lane = 0; lane < kPackWidth<T>; ++lane)
    if ((own >> lane & 1) != 0)
      pack[lane] = values[__popc(own & ((1U << lane) - 1)) * stride];
  return pack;
}

template <class T>
__device__ __noinline__ void recomputeNans(const SpmmProblem &problem, int64_t copy, int64_t row,
                                           int64_t firstPosition, int count) {
  T *result = problem.resultRow<T>(copy, row);
  for (int64_t position = firstPosition; position < firstPosition + count; ++position)
    if (isnan(widen(result[position])))
      result[position] = fromStoredEntries<T>(problem, copy, row, position);
}

/// `width` features of each row, of which the first is at `first`.
template <class T>
__device__ __forceinline__ Columns<T> featuresAt(const T *first, int64_t heads, int64_t features,
                                                 int64_t width) {
  return {first, heads * features, width, isInPacks<T>(first, features)};
}

} // namespace sparse_mlir::kernels::cuda
