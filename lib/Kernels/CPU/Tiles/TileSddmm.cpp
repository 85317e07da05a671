// SDDMM on dense tiles. A task computes a few tiles whole, and keeps the stored entries.
#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Kernels/Tiles/TileProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "StripLanes.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Tiles of one strip share the work of putting its rows in lanes.
constexpr int kTaskTiles = 16;

template <class T>
struct alignas(64) Worker {
  using A = Accumulator<T>;

  /// For tiles of one strip.
  HWY_NOINLINE void run(const SddmmProblem &problem, const DenseTiles &tiles, int64_t head,
                        int64_t first, int64_t end) {
    const RowShape &shape = problem.shape;
    Strip strip = tiles.strips[tiles.tiles[first].strip];
    auto height = static_cast<int>(tiles.strips.height);
    for (int64_t copy = 0; copy < shape.copies; ++copy)
      for (int64_t feature = 0; feature < shape.features; feature += kMostFeatures) {
        int64_t depth = std::min<int64_t>(kMostFeatures, shape.features - feature);
        int64_t position = head * shape.features + feature;
        putInLanes(problem.lhsRow<T>(copy, strip.firstRow) + position, shape.width(), strip.rows,
                   depth, height, lanes);
        const T *rhs = problem.rhsRow<T>(copy, problem.rhs.firstRowFor(strip.firstRow)) + position;
        for (int64_t number = first; number < end; ++number) {
          gathered.load(tiles, number, rhs, shape.width(), depth);
          LaneProduct<A, false>{gathered,
                                lanes,
                                sums[number - first],
                                height,
                                tiles.tiles[number].width,
                                depth,
                                copy + feature > 0}
              .run();
          if (copy + 1 == shape.copies && feature + depth == shape.features)
            store(problem, tiles, head, strip, number, sums[number - first]);
        }
      }
  }

  HWY_INLINE static void store(const SddmmProblem &problem, const DenseTiles &tiles, int64_t head,
                               const Strip &strip, int64_t number, const A *products) {
    const DenseTile tile = tiles.tiles[number];
    const int64_t heads = problem.shape.heads, height = tiles.strips.height;
    for (int row = 0; row < strip.rows; ++row) {
      int64_t entry =
          IndexArray{problem.pattern.offsets}[strip.firstRow + row] + tiles.rank(number, row);
      T *to = problem.result.as<T>() + entry * heads + head;
      for (uint64_t bits = tiles.mask(tile, row); bits != 0; bits &= bits - 1, to += heads)
        *to = narrow<T>(products[lowestBit(bits) * height + row]);
    }
  }

  GatheredRows<A> gathered;
  A lanes[kMostFeatures * kTileColumns];
  A sums[kTaskTiles][kTileColumns * kTileColumns];
};

struct Kernels final : TileSddmmKernels {
  TileRules rules(const ProductKind &kind) const override {
    const RowShape &shape = kind.shape;
    if (shape.features < 32 || shape.copies * ceilDiv(shape.features, kMostFeatures) > kLongestRun)
      return {};
    // Picking the entries out of a tile takes as long as 32 features do.
    double picking = 1 + 32 / static_cast<double>(shape.copies * shape.features);
    // Putting a strip in lanes takes as long as 32 columns do.
    double shortness = 1 + 32 / kind.rowLength();
    TileRules all;
    for (int height = kTileColumns; height > 0; height -= kHeightStep)
      all.push_back({height, (height + 4) * 0.34 * picking * shortness});
    return all;
  }

  void multiply(Stream &stream, const SddmmProblem &problem, const DenseTiles &tiles,
                bool /*allowsTf32*/) const override {
    dispatch<FloatTypes>(problem.result.dtype, [&]<class T>() {
      int64_t tasks = ceilDiv(tiles.count, kTaskTiles);
      auto *workers = stream.scratch<Worker<T>>(threadCount(stream));
      parallelTasks(stream, problem.shape.heads * tasks, [&](int64_t task, int thread) {
        int64_t first = task % tasks * kTaskTiles;
        for (int64_t end = std::min(first + kTaskTiles, tiles.count); first < end;) {
          int64_t stop = std::min(end, tiles.firstTiles[tiles.tiles[first].strip + 1]);
          workers[thread].run(problem, tiles, task / tasks, first, stop);
          first = stop;
        }
      });
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(TileSddmmKernels, Kernels)
