#include "sparse-mlir/Kernels/Rearrange.h"

#include "Family.h"
#include "Map.h"
#include "Parallel.h"

#include <numeric>

namespace sparse_mlir::kernels::cpu {
namespace {

/// Copies `rows` by `columns` elements. Writing goes along a row, and the cache lines that it reads
/// serve the next rows too.
template <class T>
void transposeTile(const T *from, int64_t fromStride, T *to, int64_t toStride, int64_t rows,
                   int64_t columns) {
  for (int64_t row = 0; row < rows; ++row) {
    if (fromStride == 1) {
      std::memcpy(to + row * toStride, from + row, columns * sizeof(T));
      continue;
    }
    for (int64_t column = 0; column < columns; ++column)
      std::memcpy(to + row * toStride + column, from + column * fromStride + row, sizeof(T));
  }
}

template <class T>
void transposeTiles(Stream &stream, const T *input, const Transposition &transposition, T *result) {
  constexpr int64_t kTileSide = 32;
  const Transposition::Dimension &row = transposition.row;
  const Transposition::Dimension &column = transposition.column;
  // A thin matrix gets long tiles.
  int64_t width = std::min(row.size, kTileSide * kTileSide / std::min(column.size, kTileSide));
  int64_t height = std::min(column.size, kTileSide * kTileSide / width);
  int64_t across = ceilDiv(row.size, width);
  int64_t tiles = across * ceilDiv(column.size, height);
  parallelFor(stream, transposition.matrixCount * tiles, ceilDiv(kTaskWork, width * height),
              [&](int64_t begin, int64_t end) {
                for (int64_t tile = begin; tile < end; ++tile) {
                  Transposition::Offsets offsets = transposition.offsetsOf(tile / tiles);
                  int64_t top = tile % tiles / across * height;
                  int64_t left = tile % across * width;
                  transposeTile(input + offsets.input + left * row.inputStride + top,
                                row.inputStride,
                                result + offsets.result + top * column.resultStride + left,
                                column.resultStride, std::min(height, column.size - top),
                                std::min(width, row.size - left));
                }
              });
}

struct Kernels final : RearrangeKernels {
  void broadcast(Stream &stream, const TensorView &input, const TensorView &result) const override {
    runMap(stream, {}, {result.shape, {&input, 1}, {&result, 1}});
  }

  void transpose(Stream &stream, Array input, const Transposition &transposition,
                 Array result) const override {
    dispatchSize(sizeOf(input.dtype), [&]<class T>() {
      transposeTiles(stream, input.as<T>(), transposition, result.as<T>());
    });
  }

  void iota(Stream &stream, int64_t *result, int64_t count) const override {
    parallelFor(stream, count, kTaskWork, [&](int64_t begin, int64_t end) {
      std::iota(result + begin, result + end, begin);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add(Kernels::kName, instanceOf<Kernels>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
