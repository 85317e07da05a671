// Whole rows are read once and written once. The chunks of a long row leave their totals in slots,
// `[tiles, width]`, and are read again when those are all there.
#include "sparse-mlir/Kernels/RowSoftmax.h"

#include "StagedTile.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// What a row, or a chunk of it, comes to. The gradient has only a sum.
template <class Wide>
struct Totals {
  /// A finite floor under the maximum spares a row of only -Inf the difference of two infinities.
  Wide max = std::numeric_limits<Wide>::lowest();
  Wide sum = 0;
};

/// Passes over a NaN, which reaches the row through its sum.
struct Larger {
  template <class Wide>
  __device__ Wide operator()(Wide a, Wide b) const {
    return fmax(a, b);
  }
};

/// The error of the hardware's `exp` grows with `x - max` no faster than that of the difference.
__device__ __forceinline__ float weightOf(float shifted) { return __expf(shifted); }
__device__ __forceinline__ double weightOf(double shifted) { return exp(shifted); }

/// From `x - max`, or unless `isLog` its `exp`, to the result.
template <class Wide>
struct Normalizer {
  Wide scale = 1, offset = 0;

  __device__ Normalizer(Wide sum, bool isLog) {
    if (sum == 0)
      return;
    if (isLog)
      offset = -log(sum);
    else
      scale = 1 / sum;
  }
  __device__ Wide operator()(Wide value) const { return fma(value, scale, offset); }
};

template <class Wide>
__device__ Wide gradientOf(Wide value, Wide gradient, Wide sum, bool isLog) {
  return isLog ? gradient - exp(value) * sum : value * (gradient - sum);
}

/// This thread's column of a tile's operands and result.
template <class T, bool kIsGradient>
class TileColumn {
public:
  using Wide = Accumulator<T>;

  __device__ TileColumn(const RowSoftmax &problem, const Tile &tile, Slabs slabs)
      : problem_(problem), slabs_(slabs), start_(tile.firstEntry * slabs.columns + slabs.column()) {
  }

  /// Runs `use(element, value, gradient)` on the block's elements in `[first, end)`.
  template <class Use>
  __device__ __forceinline__ void read(int first, int end, Use use) const {
    struct Operands {
      T value, gradient;
    };
    auto load = [&](const int (&entries)[kLoadBatch], Operands(&loaded)[kLoadBatch]) {
#pragma unroll
      for (int k = 0; k < kLoadBatch; ++k)
        loaded[k] = {at(problem_.values, entries[k]),
                     kIsGradient ? at(problem_.gradient, entries[k]) : T{}};
    };
    forEachLoaded<Operands>(first, end, slabs_.shift, load, [&](int element, Operands operands) {
      use(element, widen(operands.value), widen(operands.gradient));
    });
  }

  __device__ void write(int element, Wide result) const {
    if (!slabs_.isPadding())
      at(problem_.result, element >> slabs_.shift) = narrow<T>(result);
  }

private:
  __device__ T &at(Array array, int entry) const {
    return (static_cast<T *>(array.data) + start_)[entry * slabs_.columns];
  }

  const RowSoftmax &problem_;
  const Slabs slabs_;
  const int64_t start_;
};

/// Turns a row's values into its results.
template <int kTeam, class Wide>
__device__ __forceinline__ Totals<Wide> normalizeRow(Wide *elements, Share share, Slabs slabs,
                                                     bool isLog) {
  Totals<Wide> totals;
  share.forEach<kTeam>([&](int element) { totals.max = fmax(totals.max, elements[element]); });
  totals.max = reduceColumnsOfTeam<kTeam>(totals.max, Larger(), slabs);
  share.forEach<kTeam>([&](int element) {
    Wide shifted = elements[element] - totals.max;
    Wide weight = weightOf(shifted);
    elements[element] = isLog ? shifted : weight;
    totals.sum += weight;
  });
  totals.sum = reduceColumnsOfTeam<kTeam>(totals.sum, Sum(), slabs);
  Normalizer<Wide> normalize(totals.sum, isLog);
  share.forEach<kTeam>([&](int element) { elements[element] = normalize(elements[element]); });
  return totals;
}

/// Replaces each element of a row by their sum.
template <int kTeam, class Wide>
__device__ __forceinline__ Totals<Wide> spreadSum(Wide *elements, Share share, Slabs slabs) {
  Totals<Wide> totals;
  share.forEach<kTeam>([&](int element) { totals.sum += elements[element]; });
  totals.sum = reduceColumnsOfTeam<kTeam>(totals.sum, Sum(), slabs);
  share.forEach<kTeam>([&](int element) { elements[element] = totals.sum; });
  return totals;
}

/// A block for each tile and slab.
template <class T, bool kIsGradient, int kColumns>
__global__ void __launch_bounds__(kBlockSize)
    runWholeRows(const __grid_constant__ RowSoftmax problem, Slabs slabs,
                 Totals<Accumulator<T>> *slots) {
  using Wide = Accumulator<T>;
  if constexpr (kColumns != kAnyColumns)
    slabs = Slabs::of(kColumns);
  __shared__ StagedTile<Wide> staged;
  Tile tile = problem.schedule.tile(slabs.block());
  TileColumn<T, kIsGradient> column(problem, tile, slabs);
  int end = (tile.endEntry - tile.firstEntry) << slabs.shift;
  staged.stageSegments(problem.schedule, tile, slabs);
  column.read(0, end, [&](int element, Wide value, Wide gradient) {
    if constexpr (kIsGradient)
      value = problem.isLog ? gradient : value * gradient;
    staged.elements[element] = value;
  });

  staged.template forEachSegment<kSmallTeam>(tile, slabs, [&]<int kTeam>(Share share) {
    Totals<Wide> totals = kIsGradient
                              ? spreadSum<kTeam>(staged.elements, share, slabs)
                              : normalizeRow<kTeam>(staged.elements, share, slabs, problem.isLog);
    if (share.segment == 0 && tile.startsWithChunk && share.leads && !slabs.isPadding())
      slots[slabs.block() * slabs.columns + slabs.column()] = totals;
  });
  __syncthreads();

  int first = tile.startsWithChunk ? staged.endOf(0) : 0;
  if constexpr (kIsGradient) {
    column.read(first, end, [&](int element, Wide value, Wide gradient) {
      column.write(element, gradientOf(value, gradient, staged.elements[element], problem.isLog));
    });
  } else {
    for (int element = first + threadIdx.x; element < end; element += kBlockSize)
      column.write(element, staged.elements[element]);
  }
}

template <bool kIsGradient, class Wide>
__device__ Totals<Wide> mergeChunks(const ScheduleView &schedule, int64_t row, Slabs slabs,
                                    const Totals<Wide> *slots) {
  int64_t first = schedule.firstTileOf(row) + (threadIdx.x >> slabs.shift);
  int64_t last = schedule.lastTileOf(row);
  int step = kBlockSize >> slabs.shift;
  slots += slabs.column();
  Totals<Wide> totals;
  if constexpr (!kIsGradient) {
    for (int64_t tile = first; tile <= last; tile += step)
      totals.max = fmax(totals.max, slots[tile * slabs.columns].max);
    totals.max = reduceColumnsOfBlock(totals.max, Larger(), slabs);
  }
  for (int64_t tile = first; tile <= last; tile += step) {
    Totals<Wide> chunk = slots[tile * slabs.columns];
    totals.sum += kIsGradient ? chunk.sum : chunk.sum * exp(chunk.max - totals.max);
  }
  totals.sum = reduceColumnsOfBlock(totals.sum, Sum(), slabs);
  return totals;
}

/// Each block merges a row's slots for itself, which spares a launch. It takes several tiles, so
/// that a huge row is not merged once for each of its chunks.
template <class T, bool kIsGradient, int kColumns>
__global__ void __launch_bounds__(kBlockSize)
    runChunks(const __grid_constant__ RowSoftmax problem, Slabs slabs,
              const Totals<Accumulator<T>> *slots) {
  using Wide = Accumulator<T>;
  if constexpr (kColumns != kAnyColumns)
    slabs = Slabs::of(kColumns);
  const ScheduleView &schedule = problem.schedule;
  int64_t mergedRow = -1;
  Totals<Wide> totals;
  for (int64_t index = slabs.block(); index < schedule.tileCount;
       index += gridDim.x / slabs.count) {
    Tile tile = schedule.tile(index);
    if (!tile.startsWithChunk)
      continue;
    if (tile.firstSegment != mergedRow)
      totals = mergeChunks<kIsGradient>(schedule, tile.firstSegment, slabs, slots);
    mergedRow = tile.firstSegment;
    int entries = std::min(schedule.offset(mergedRow + 1), tile.endEntry) - tile.firstEntry;
    Normalizer<Wide> normalize(totals.sum, problem.isLog);
    TileColumn<T, kIsGradient> column(problem, tile, slabs);
    column.read(0, entries << slabs.shift, [&](int element, Wide value, Wide gradient) {
      Wide shifted = value - totals.max;
      column.write(element, kIsGradient ? gradientOf(value, gradient, totals.sum, problem.isLog)
                                        : normalize(problem.isLog ? shifted : weightOf(shifted)));
    });
  }
}

template <class T, bool kIsGradient>
void runRows(Stream &stream, const RowSoftmax &problem) {
  constexpr int64_t kChunkBlocks = 4096;
  int64_t tiles = problem.schedule.tileCount;
  Slabs slabs = Slabs::of(problem.width);
  auto *slots = stream.scratch<Totals<Accumulator<T>>>(tiles * problem.width);
  dispatchColumns<T>(problem.width, [&]<int kColumns>() {
    launch(stream, runWholeRows<T, kIsGradient, kColumns>, blocks(tiles * slabs.count), problem,
           slabs, slots);
    if (problem.mayHaveChunks)
      launch(stream, runChunks<T, kIsGradient, kColumns>,
             blocks(std::min(tiles, kChunkBlocks) * slabs.count), problem, slabs, slots);
  });
}

struct Kernels final : RowSoftmaxKernels {
  int64_t tileSize(DType /*dtype*/, int64_t width) const override {
    return kTileElements / Slabs::of(width).width();
  }

  void run(Stream &stream, const RowSoftmax &problem) const override {
    dispatch<FloatTypes>(problem.values.dtype, [&]<class T>() {
      if (problem.gradient)
        runRows<T, true>(stream, problem);
      else
        runRows<T, false>(stream, problem);
    });
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
