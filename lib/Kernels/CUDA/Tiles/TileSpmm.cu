// SpMM on dense tiles. The values are first written out as the tiles' dense matrices. A block then
// takes one strip and a panel of features, of which each warp has a part.
#include "Kernels/Common/Tiles/StoredEntries.h"
#include "TileKernels.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kHeight = kWarpRows;
constexpr int kTileElements = kHeight * kTileColumns;
constexpr int kStages = 3;
/// The columns whose numbers are in shared memory together.
constexpr int kBatchColumns = 1024;

/// A block takes one tile of one head. `expanded` is `[heads, tiles, kHeight, kTileColumns]`.
template <class T>
__global__ void expandValues(const __grid_constant__ SpmmProblem problem,
                             const __grid_constant__ DenseTiles tiles, T *expanded) {
  int64_t number = blockIdx.x % tiles.count, head = blockIdx.x / tiles.count;
  const DenseTile tile = tiles.tiles[number];
  Strip strip = tiles.strips[tile.strip];
  int place = threadIdx.x % kTileColumns;
#pragma unroll
  for (int first = 0; first < kHeight; first += kBlockSize / kTileColumns) {
    int row = first + threadIdx.x / kTileColumns;
    uint64_t mask = row < strip.rows ? tiles.mask(tile, row) : 0;
    T value{};
    if ((mask >> place & 1) != 0) {
      int64_t entry = IndexArray{problem.pattern.offsets}[strip.firstRow + row] +
                      tiles.rank(number, row) + countBits(lowBits(mask, place));
      value = static_cast<const T *>(problem.values.data)[entry * problem.shape.heads + head];
    }
    expanded[int64_t{blockIdx.x} * kTileElements + row * kTileColumns + place] = value;
  }
}

template <class T, int kPanel>
struct Shared {
  SharedTile<T, kHeight, kStepDepth<T>> values[kStages];
  SharedTile<T, kStepDepth<T>, kPanel> dense[kStages];
  int32_t columns[kBatchColumns];
  int32_t rowLengths[kHeight];
};

template <class T>
__device__ __noinline__ void recomputeNans(const SpmmProblem &problem, int64_t copy, int64_t row,
                                           int64_t firstPosition, int count) {
  T *result = problem.resultRow<T>(copy, row);
  for (int64_t position = firstPosition; position < firstPosition + count; ++position)
    if (isnan(widen(result[position])))
      result[position] = fromStoredEntries<T>(problem, copy, row, position);
}

template <class T, bool kIsTf32, int kWarps, int kColumns>
__global__ void __launch_bounds__(kWarps *kWarpSize)
    multiplyStrip(const __grid_constant__ SpmmProblem problem,
                  const __grid_constant__ DenseTiles tiles, const T *expanded) {
  constexpr int kThreads = kWarps * kWarpSize, kPanel = kWarps * kColumns, kStep = kStepDepth<T>;
  auto &shared = sharedMemory<Shared<T, kPanel>>();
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
  if (int64_t row = strip.firstRow + threadIdx.x; threadIdx.x < strip.rows)
    shared.rowLengths[threadIdx.x] = static_cast<int32_t>(offsets[row + 1] - offsets[row]);
  __syncthreads();

  int64_t position = head * shape.features + firstFeature;
  Columns<T> dense = featuresAt(problem.denseFor<T>(copy, strip.firstRow) + position, shape.heads,
                                shape.features, shape.features - firstFeature);
  int ownColumn = threadIdx.x / kWarpSize * kColumns;
  int ownWidth = static_cast<int>(min(int64_t{kColumns}, dense.width - ownColumn));
  int width = first == end
                  ? 0
                  : static_cast<int>(end - 1 - first) * kTileColumns + tiles.tiles[end - 1].width;
  using Product = WarpProduct<T, kColumns, false, kIsTf32>;
  Product product;
  for (int done = 0; done < width; done += kBatchColumns) {
    for (int index = threadIdx.x; index < kBatchColumns; index += kThreads)
      shared.columns[index] =
          done + index < width ? tiles.columns[first * kTileColumns + done + index] : -1;
    __syncthreads();
    const T *values = expanded + (head * tiles.count + first + done / kTileColumns) * kTileElements;
    int loaded = 0;
    auto load = [&](int stage) {
      Columns<T>{values + loaded / kTileColumns * kTileElements + loaded % kTileColumns,
                 kTileColumns, kStep, true}
          .template gather<kHeight, kThreads>(shared.values[stage].rows,
                                              [](int row) { return row; });
      dense.template gather<kStep, kThreads>(shared.dense[stage].rows,
                                             [&](int row) { return shared.columns[loaded + row]; });
      loaded += kStep;
    };
    auto multiply = [&](int stage) {
      using Rows = const T(*)[kPanel + kPackWidth<T>];
      if (ownWidth > 0)
        product.add(shared.values[stage].rows, 0,
                    reinterpret_cast<Rows>(&shared.dense[stage].rows[0][ownColumn]));
    };
    pipeline<kStages>((min(kBatchColumns, width - done) + kStep - 1) / kStep, load, multiply);
  }

  constexpr int kRun = Product::kRun;
  bool isInRuns = isInPacks<T>(problem.result, shape.features);
  bool hasNan = false;
  T *result = problem.resultRow<T>(copy, strip.firstRow) + position + ownColumn;
  const T *bias = static_cast<const T *>(problem.epilogue.bias);
  Epilogue epilogue{bias ? bias + firstFeature + ownColumn : nullptr, problem.epilogue.relu};
  product.forEachRun([&](int row, int column, Pack<float, kRun> sums) {
    if (row >= strip.rows || column >= ownWidth)
      return;
    float share = problem.reduction == RowReduction::Mean ? max(shared.rowLengths[row], 1) : 1;
    Pack<T, kRun> rounded;
#pragma unroll
    for (int lane = 0; lane < kRun; ++lane) {
      hasNan |= isnan(sums[lane]);
      rounded[lane] = epilogue.apply<T>(share == 1 ? sums[lane] : sums[lane] / share,
                                        min(column + lane, ownWidth - 1));
    }
    T *to = result + row * shape.width() + column;
    if (isInRuns)
      return storePack(to, rounded);
#pragma unroll
    for (int lane = 0; lane < kRun; ++lane)
      if (column + lane < ownWidth)
        to[lane] = rounded[lane];
  });
  warpSync();
  if (warpAny(hasNan) && laneNumber() < strip.rows)
    recomputeNans<T>(problem, copy, strip.firstRow + laneNumber(), position + ownColumn, ownWidth);
}

template <class T, bool kIsTf32, int kWarps, int kColumns>
void launchStrips(Stream &stream, const SpmmProblem &problem, const DenseTiles &tiles) {
  const RowShape &shape = problem.shape;
  T *expanded = stream.scratch<T>(shape.heads * tiles.count * kTileElements);
  launch(stream, expandValues<T>, blocks(shape.heads * tiles.count), problem, tiles, expanded);
  int64_t panels = shape.copies * shape.heads * ceilDiv(shape.features, kWarps * kColumns);
  launch(stream, multiplyStrip<T, kIsTf32, kWarps, kColumns>,
         blocks(panels * tiles.strips.count(), kWarps * kWarpSize,
                sizeof(Shared<T, kWarps * kColumns>)),
         problem, tiles, expanded);
}

struct Kernels final : TileSpmmKernels {
  TileRules rules(const ProductKind &kind) const override {
    if (kind.shape.features < 32 || !mayGainByTiles(kind.dtype, kind.rowCount, kind.nnz))
      return {};
    // A column's dense row is read once, and its values are written out and read again.
    double expanding = 4.0 * kHeight / static_cast<double>(kind.shape.copies * kind.shape.features);
    return {{kHeight, costFor(kind.dtype, kind.allowsTf32, 2, 2.5, 6) + expanding,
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
