#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/CUDA/Core/Pack.cuh"
#include "Kernels/Common/Structure/Patterns.h"
#include "Rows.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kRowsTile = 4096;

/// The first row of each tile, and the row of the last entry.
template <class Index>
__global__ void findTileRows(const Index *offsets, Index rowCount, Index nnz, Index *tileRows) {
  if (int64_t tile = threadIndex(); tile <= ceilDiv(nnz, kRowsTile))
    tileRows[tile] =
        rowOf<Index>(offsets, std::min<int64_t>(tile * kRowsTile, nnz - 1), 0, rowCount - 1);
}

template <class Index>
__global__ void expandOffsets(const Index *offsets, Index nnz, const Index *tileRows, Index *rows) {
  constexpr int kWidth = kPackWidth<Index>;
  RowCursor<Index> cursor(offsets, tileRows[blockIdx.x], tileRows[blockIdx.x + 1]);
  Index begin = static_cast<Index>(blockIdx.x) * kRowsTile;
  Index end = std::min<Index>(begin + kRowsTile, nnz);
  for (Index first = begin + threadIdx.x * kWidth; first < end; first += kBlockSize * kWidth) {
    Pack<Index> pack;
#pragma unroll
    for (int lane = 0; lane < kWidth; ++lane)
      pack[lane] = cursor.rowAt(std::min<Index>(first + lane, end - 1));
    if (first + kWidth <= end) {
      storePack(rows + first, pack);
    } else {
#pragma unroll
      for (int lane = 0; lane < kWidth; ++lane)
        if (first + lane < end)
          rows[first + lane] = pack[lane];
    }
  }
}

template <class Index>
__global__ void searchRows(const Index *offsets, Index rowCount, Index nnz, Index *rows) {
  if (int64_t entry = threadIndex(); entry < nnz)
    rows[entry] = rowOf<Index>(offsets, static_cast<Index>(entry), 0, rowCount - 1);
}

/// Compares 16 bytes of two arrays of words.
struct PackDiffers {
  const int32_t *a;
  const int32_t *b;
  int64_t words;

  __device__ bool operator()(int64_t pack) const {
    int64_t first = pack * 4;
    int differences = 0;
    if (first + 4 <= words) {
      Pack<int32_t> x = loadPack<4>(a + first);
      Pack<int32_t> y = loadPack<4>(b + first);
      for (int lane = 0; lane < 4; ++lane)
        differences |= x[lane] ^ y[lane];
    } else {
      for (int64_t i = first; i < words; ++i)
        differences |= a[i] ^ b[i];
    }
    return differences != 0;
  }
};

struct Kernels final : CommonPatternKernels<Loops> {
  void deriveRows(Stream &stream, const PatternView &pattern) const override {
    if (pattern.nnz == 0)
      return;
    dispatch<IndexTypes>(pattern.rows.dtype, [&]<class Index>() {
      // For so few entries, a search each costs less than a second launch.
      constexpr int64_t kMostSearches = 1 << 18;
      if (pattern.nnz <= kMostSearches)
        return launch(stream, searchRows<Index>, threads(pattern.nnz), pattern.offsets.as<Index>(),
                      pattern.rowCount, pattern.nnz, pattern.rows.as<Index>());
      int64_t tiles = ceilDiv(pattern.nnz, kRowsTile);
      auto *tileRows = stream.scratch<Index>(tiles + 1);
      launch(stream, findTileRows<Index>, threads(tiles + 1), pattern.offsets.as<Index>(),
             pattern.rowCount, pattern.nnz, tileRows);
      launch(stream, expandOffsets<Index>, blocks(tiles), pattern.offsets.as<Index>(), pattern.nnz,
             tileRows, pattern.rows.as<Index>());
    });
  }

  void deriveOffsets(Stream &stream, const PatternView &pattern) const override {
    dispatch<IndexTypes>(pattern.rows.dtype, [&]<class Index>() {
      launch(stream, compressRows<Index>, threads(pattern.rowCount + 1), pattern.rows.as<Index>(),
             pattern.nnz, pattern.rowCount, pattern.offsets.as<Index>());
    });
  }

  bool areEqual(Stream &stream, Array a, Array b, int64_t count) const override {
    int64_t words = count * sizeOf(a.dtype) / 4;
    return !Loops::any(stream, ceilDiv(words, 4),
                       PackDiffers{a.as<int32_t>(), b.as<int32_t>(), words});
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
