// SpMM on dense tiles. The values are first written out as the tiles' dense matrices. A block then
// takes one strip and a panel of features, of which each warp has a part.
#include "TileKernels.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kHeight = kWarpRows;
constexpr int kTileElements = kHeight * kTileColumns;
constexpr int kStages = 3;
/// The columns whose numbers are in shared memory together.
constexpr int kBatchColumns = 1024;

/// A block takes one tile of one head, and a thread one pack of it. `expanded` is `[heads, tiles,
/// kHeight, kTileColumns]`.
template <class T>
__global__ void expandValues(const __grid_constant__ SpmmProblem problem,
                             const __grid_constant__ DenseTiles tiles, T *expanded) {
  unsigned head = blockIdx.x, number = takeDigit(head, tiles.count);
  const DenseTile tile = tiles.tiles[number];
  Strip strip = tiles.strips[tile.strip];
  int first = threadIdx.x * kPackWidth<T>, row = first / kTileColumns;
  Pack<T> pack{};
  if (row < strip.rows) {
    int64_t heads = problem.shape.heads;
    int64_t entry =
        IndexArray{problem.pattern.offsets}[strip.firstRow + row] + tiles.rank(number, row);
    pack = spreadPack(tiles.mask(tile, row), first % kTileColumns,
                      static_cast<const T *>(problem.values.data) + entry * heads + head, heads);
  }
  storePack(expanded + int64_t{blockIdx.x} * kTileElements + first, pack);
}

template <class T, bool kIsTf32, int kPanel>
struct Shared {
  SharedTile<T, kIsTf32, kHeight, kStepDepth<T>> values[kStages];
  SharedTile<T, kIsTf32, kStepDepth<T>, kPanel> dense[kStages];
  int32_t columns[kBatchColumns];
};

template <class T, bool kIsTf32, int kWarps, int kColumns>
__global__ void __launch_bounds__(kWarps *kWarpSize)
    multiplyStrip(const __grid_constant__ SpmmProblem problem,
                  const __grid_constant__ DenseTiles tiles, const T *expanded) {
  constexpr int kThreads = kWarps * kWarpSize, kPanel = kWarps * kColumns, kStep = kStepDepth<T>;
  auto &shared = sharedMemory<Shared<T, kIsTf32, kPanel>>();
  const RowShape &shape = problem.shape;
  // Blocks that run at the same time read the same panel.
  unsigned copy = blockIdx.x;
  int64_t number = takeDigit(copy, tiles.strips.count());
  int64_t firstFeature = int64_t{takeDigit(copy, ceilDiv(shape.features, kPanel))} * kPanel;
  int64_t head = takeDigit(copy, shape.heads);
  Strip strip = tiles.strips[number];
  IndexArray offsets{problem.pattern.offsets};
  int64_t first = tiles.firstTiles[number], end = tiles.firstTiles[number + 1];
  if (first == end && offsets[strip.firstRow + strip.rows] > offsets[strip.firstRow])
    return;

  int64_t position = head * shape.features + firstFeature;
  Columns<T> dense = featuresAt(problem.denseFor<T>(copy, strip.firstRow) + position, shape.heads,
                                shape.features, shape.features - firstFeature);
  int ownColumn = threadIdx.x / kWarpSize * kColumns;
  int ownWidth = static_cast<int>(min(int64_t{kColumns}, dense.width - ownColumn));
  int places = static_cast<int>(end - first) * kTileColumns;
  int width = places == 0 ? 0 : places - kTileColumns + tiles.tiles[end - 1].width;
  WarpProduct<T, kColumns, false, kIsTf32> product;
  for (int done = 0; done < places; done += kBatchColumns) {
    // These loads do not wait for the width.
#pragma unroll
    for (int index = threadIdx.x, step = 0; step < kBatchColumns / kThreads;
         ++step, index += kThreads) {
      int32_t column = tiles.columns[first * kTileColumns + min(done + index, places - 1)];
      shared.columns[index] = done + index < width ? column : -1;
    }
    __syncthreads();
    const T *values = expanded + (head * tiles.count + first + done / kTileColumns) * kTileElements;
    int loaded = 0;
    auto load = [&](int stage) {
      Columns<T>{values + loaded / kTileColumns * kTileElements + loaded % kTileColumns,
                 kTileColumns, kStep, true}
          .template gather<kThreads>(shared.values[stage], [](int row) { return row; });
      dense.template gather<kThreads>(shared.dense[stage],
                                      [&](int row) { return shared.columns[loaded + row]; });
      loaded += kStep;
    };
    auto multiply = [&](int stage) {
      if (ownWidth > 0)
        product.add(shared.values[stage].from(), shared.dense[stage].from(0, ownColumn));
    };
    pipeline<kStages>((min(kBatchColumns, width - done) + kStep - 1) / kStep, load, multiply);
  }

  if (ownWidth <= 0)
    return;
  float probe = 0;
  product.forEach([&](int, int, float sum) { probe = fmaf(sum, 0, probe); });
  if (problem.reduction == RowReduction::Mean) {
    int64_t ownRow = strip.firstRow + min(laneNumber(), strip.rows - 1);
    auto length = static_cast<float>(max(offsets[ownRow + 1] - offsets[ownRow], int64_t{1}));
    product.forEach([&](int row, int, float &sum) { sum /= shuffleFrom(length, row); });
  }
  if (!problem.epilogue.isEmpty())
    product.forEach([&](int, int column, float &sum) {
      sum = widen(
          problem.epilogue.apply<T>(sum, firstFeature + ownColumn + min(column, ownWidth - 1)));
    });
  T *result = problem.resultRow<T>(copy, strip.firstRow) + position + ownColumn;
  product.store([&](int row) { return row < strip.rows ? result + row * shape.width() : nullptr; },
                ownWidth, isInPacks<T>(problem.result, shape.features));
  warpSync();
  if (warpAny(isnan(probe)) && laneNumber() < strip.rows)
    recomputeNans<T>(problem, copy, strip.firstRow + laneNumber(), position + ownColumn, ownWidth);
}

template <class T, bool kIsTf32, int kWarps, int kColumns>
void launchStrips(Stream &stream, const SpmmProblem &problem, const DenseTiles &tiles) {
  const RowShape &shape = problem.shape;
  T *expanded = stream.scratch<T>(shape.heads * tiles.count * kTileElements);
  launch(stream, expandValues<T>, blocks(shape.heads * tiles.count, kTileElements / kPackWidth<T>),
         problem, tiles, expanded);
  int64_t panels = shape.copies * shape.heads * ceilDiv(shape.features, kWarps * kColumns);
  launch(stream, multiplyStrip<T, kIsTf32, kWarps, kColumns>,
         blocks(panels * tiles.strips.count(), kWarps * kWarpSize,
                sizeof(Shared<T, kIsTf32, kWarps * kColumns>)),
         problem, tiles, expanded);
}

struct Kernels final : TileSpmmKernels {
  TileRules rules(const ProductKind &kind) const override {
    if (kind.shape.features < 32 || !mayGainByTiles(kind.dtype, kind.rowCount, kind.nnz))
      return {};
    // A column's dense row is read once, and its values are written out and read again.
    double expanding = costFor(kind.dtype, kind.allowsTf32, 350, 570, 480) /
                       static_cast<double>(kind.shape.copies * kind.shape.features);
    return {{kHeight, costFor(kind.dtype, kind.allowsTf32, 2.5, 4.5, 10.5) + expanding,
             longestSum(kind.dtype)}};
  }

  void multiply(Stream &stream, const SpmmProblem &problem, const DenseTiles &tiles,
                bool allowsTf32) const override {
    dispatchPrecision<TileTypes>(problem.values.dtype, allowsTf32, [&]<class T, bool kIsTf32>() {
      if (problem.shape.features <= 64)
        launchStrips<T, kIsTf32, 2, 32>(stream, problem, tiles);
      else
        launchStrips<T, kIsTf32, 4, 64>(stream, problem, tiles);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
