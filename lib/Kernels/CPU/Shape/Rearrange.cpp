#include "sparse-mlir/Kernels/Shape/Rearrange.h"

#include "Kernels/CPU/Elementwise/Map.h"

#include <numeric>

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// A tile of the result is this wide, or wider if it has few rows.
constexpr int64_t kTileWidth = 64;
/// How much of each of its columns a tile reads; shorter runs defeat the hardware's prefetching.
constexpr int64_t kRunBytes = 1024;
constexpr int64_t kLineBytes = 64;

template <class T>
class Transposer {
public:
  Transposer(const Transposition &transposition, Array input, Array result)
      : transposition_(transposition), row_(transposition.row), column_(transposition.column),
        input_(input.as<T>()), result_(result.as<T>()), height_(std::min(column_.size, kRun)),
        width_(std::min(row_.size, height_ < kLine ? kLongestRow : kTileWidth)),
        across_(ceilDiv(row_.size, width_)), tiles_(across_ * ceilDiv(column_.size, height_)),
        streams_(width_ * kSize >= 4 * kLineBytes &&
                 transposition.matrixCount * row_.size * column_.size * kSize >= kStreamingBytes) {}

  void run(Stream &stream) const {
    parallelFor(stream, transposition_.matrixCount * tiles_, ceilDiv(kTaskWork, width_ * height_),
                [&](int64_t begin, int64_t end) {
                  for (int64_t tile = begin; tile < end; ++tile)
                    moveTile(tile);
                  hwy::FlushStream();
                });
  }

private:
  static constexpr int64_t kSize = sizeof(T);
  static constexpr int64_t kRun = kRunBytes / kSize;
  static constexpr int64_t kLine = kLineBytes / kSize;
  static constexpr int64_t kLongestRow = 4 * kTileWidth;

  void moveTile(int64_t tile) const {
    Transposition::Offsets offsets = transposition_.offsetsOf(tile / tiles_);
    int64_t top = tile % tiles_ / across_ * height_;
    int64_t left = tile % across_ * width_;
    int64_t rows = std::min(height_, column_.size - top);
    int64_t columns = std::min(width_, row_.size - left);
    int64_t stride = row_.inputStride;
    const T *from = input_ + offsets.input + left * stride + top;
    T *to = result_ + offsets.result + top * column_.resultStride + left;

    // Columns that lie far apart may all fall into one set of the cache; their copies do not.
    std::array<T, kTileWidth *(kRun + kLine)> copies;
    if (height_ >= kLine && stride > 4 * kLine) {
      for (int64_t column = 0; column < columns; ++column)
        std::memcpy(&copies[column * (kRun + kLine)], from + column * stride, rows * kSize);
      from = copies.data();
      stride = kRun + kLine;
    }
    std::array<T, kLongestRow> staged;
    for (int64_t row = 0; row < rows; ++row, ++from, to += column_.resultStride) {
      T *target = streams_ ? staged.data() : to;
      if (stride == 1)
        std::memcpy(target, from, columns * kSize);
      else
        for (int64_t column = 0; column < columns; ++column)
          std::memcpy(target + column, from + column * stride, kSize);
      if (streams_)
        streamBytes(to, target, columns * kSize);
    }
  }

  const Transposition &transposition_;
  Transposition::Dimension row_;
  Transposition::Dimension column_;
  const T *input_;
  T *result_;
  int64_t height_;
  int64_t width_;
  int64_t across_;
  /// In each matrix.
  int64_t tiles_;
  bool streams_;
};

struct Kernels final : RearrangeKernels {
  void broadcast(Stream &stream, const TensorView &input, const TensorView &result) const override {
    runMap(stream, {}, {result.shape, {&input, 1}, {&result, 1}});
  }

  void transpose(Stream &stream, Array input, const Transposition &transposition,
                 Array result) const override {
    dispatchSize(sizeOf(input.dtype),
                 [&]<class T>() { Transposer<T>(transposition, input, result).run(stream); });
  }

  void iota(Stream &stream, int64_t *result, int64_t count) const override {
    parallelFor(stream, count, kTaskWork, [&](int64_t begin, int64_t end) {
      std::iota(result + begin, result + end, begin);
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(RearrangeKernels, Kernels)
