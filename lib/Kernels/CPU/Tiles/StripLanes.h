// Products in which the rows of a strip lie across the lanes of vectors, as `[any, height]`. A
// softmax along those rows then needs no shuffle. Include it after `EachTarget.h`.
#include "Kernels/CPU/Matmul/RegisterTile.h"
#include "sparse-mlir/Kernels/Tiles/DenseTiles.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

/// Heights are multiples of this, which is a whole number of vectors.
constexpr int kHeightStep = 16;
constexpr int kMostFeatures = 256;

/// The dense rows that a tile's columns point to.
template <class A>
struct alignas(64) GatheredRows {
  /// Keeps the rows in different sets of the cache.
  static constexpr int kPitch = kMostFeatures + 16;

  /// `matrix` has rows `stride` apart. An odd count is padded with a row of zeros.
  template <class T>
  HWY_NOINLINE void load(const DenseTiles &tiles, int64_t number, const T *matrix, int64_t stride,
                         int64_t features) {
    const DenseTile tile = tiles.tiles[number];
    for (int place = 0; place < tile.width; ++place)
      widenPadded(matrix + tiles.column(number, tile, place) * stride, features,
                  elements + place * kPitch);
    if (tile.width % 2 != 0)
      std::fill_n(elements + tile.width * kPitch, features, 0);
  }

  HWY_NOINLINE bool areFinite(int count, int64_t features) const {
    hn::ScalableTag<A> d;
    auto nans = hn::FirstN(d, 0);
    for (int row = 0; row < count; ++row)
      for (int64_t feature = 0; feature < features; feature += kLanes<A>) {
        auto values = hn::Load(d, elements + row * kPitch + feature);
        nans = hn::Or(nans, hn::IsNaN(hn::Sub(values, values)));
      }
    return hn::AllFalse(d, nans);
  }

  A elements[kTileColumns * kPitch];
};

/// `sums[i]` gets the sum over `k` of `lanes[k]` times the gathered `rows[i][k]`, or `rows[k][i]`
/// if `kTransposes`. An odd `count` of sums is rounded up.
template <class A, bool kTransposes>
struct LaneProduct {
  HWY_NOINLINE void run() const {
    for (int first = 0; first < height; first += kPanelWidth<A>)
      runPanel<kPanelVectors>(first);
  }

  const GatheredRows<A> &gathered;
  const A *lanes;
  A *sums;
  int height;
  int64_t count, depth;
  bool accumulates;

private:
  template <int kVectors>
  HWY_INLINE void runPanel(int first) const {
    if constexpr (kVectors > 1)
      if (height - first < kVectors * kLanes<A>)
        return runPanel<kVectors - 1>(first);
    constexpr int kRows = kVectors == 1 ? 2 * kStripRows : kStripRows;
    int64_t row = 0;
    for (; row + kRows <= count; row += kRows)
      runTile<kRows, kVectors>(row, first);
    for (; row + 2 < count; row += 4)
      runTile<4, kVectors>(row, first);
    if (row < count)
      runTile<2, kVectors>(row, first);
  }

  template <int kRows, int kVectors>
  HWY_NOINLINE void runTile(int64_t firstRow, int firstLane) const {
    constexpr int kPitch = GatheredRows<A>::kPitch;
    const int64_t pitch = height;
    RegisterTile<A, kRows, kVectors> tile;
    const A *factors = gathered.elements + firstRow * (kTransposes ? 1 : kPitch);
    for (const A *next = lanes + firstLane, *end = next + depth * pitch; next < end;
         next += pitch, factors += kTransposes ? kPitch : 1)
      tile.add([&](int row) { return factors[kTransposes ? row : row * kPitch]; }, next);
    auto rowOf = [to = sums + firstRow * pitch + firstLane, pitch](int row) {
      return to + row * pitch;
    };
    if (accumulates)
      tile.addTo(rowOf);
    else
      tile.storeTo(rowOf);
  }
};

/// Lays a strip's dense rows, which are `stride` apart, out as `[features, height]`.
template <class T>
HWY_NOINLINE void putInLanes(const T *first, int64_t stride, int rows, int64_t features, int height,
                             Accumulator<T> *lanes) {
  if (rows < height)
    std::fill_n(lanes, features * height, 0);
  HWY_ALIGN Accumulator<T> wide[kMostFeatures];
  for (int row = 0; row < rows; ++row) {
    widenPadded(first + row * stride, features, wide);
    for (int64_t feature = 0; feature < features; ++feature)
      lanes[feature * height + row] = wide[feature];
  }
}

/// The reverse.
template <class T>
HWY_NOINLINE void takeFromLanes(const Accumulator<T> *lanes, int height, int rows, int64_t features,
                                T *first, int64_t stride) {
  HWY_ALIGN Accumulator<T> wide[kMostFeatures];
  for (int row = 0; row < rows; ++row) {
    for (int64_t feature = 0; feature < features; ++feature)
      wide[feature] = lanes[feature * height + row];
    narrowRow(wide, features, first + row * stride);
  }
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
