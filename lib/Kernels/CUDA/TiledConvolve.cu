// A block owns 128 targets and some of their channels. The table is sorted, so that most taps are
// either present or absent for a whole warp, which skips the absent ones.
#include "TiledConvolution.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// The taps whose neighbours are in shared memory together.
constexpr int kBatchTaps = 27;

template <class T>
constexpr int kStages = kIsHalf<T> ? 3 : 2;

template <class T, int kColumns>
struct Shared {
  SharedTile<T, kTileThreads, kStepDepth<T>> values[kStages<T>];
  SharedTile<T, kStepDepth<T>, kColumns> weights[kStages<T>];
  int32_t sources[kBatchTaps][kTileThreads];
  unsigned tapsOfWarps[kTileWarps];
};

/// `[groups, panels, taps, steps * kStepDepth, kColumns]`, padded with zeros.
template <class T>
struct PackedWeights {
  T *data;
  int panels;
  int steps;
};

/// Goes through the steps of each tap of a set.
struct StepCursor {
  unsigned taps;
  int step = 0;

  __device__ __forceinline__ int tap() const { return __ffs(taps) - 1; }
  __device__ __forceinline__ void advance(int steps) {
    if (++step == steps) {
      step = 0;
      taps &= taps - 1;
    }
  }
};

/// Absent neighbours are multiplied as zeros, which a weight that is not finite turns into NaN. So
/// each NaN among these channels of one target is computed again, from the stored neighbours alone.
template <class T>
__device__ __noinline__ void recomputeNans(const ConvolveProblem &problem, int64_t column,
                                           int64_t firstChannel, int channelCount) {
  const NeighbourTable &table = problem.table;
  T *result = static_cast<T *>(problem.result) + table.order[column] * problem.channels.allOut();
  for (int64_t channel = firstChannel; channel < firstChannel + channelCount; ++channel) {
    if (!isnan(widen(result[channel])))
      continue;
    Accumulator<T> sum = 0;
    for (int64_t tap = 0; tap < table.taps && !isnan(sum); ++tap)
      if (int32_t source = table.ofTap(tap)[column]; source >= 0)
        sum += termOf<T>(problem, tap, source, channel);
    result[channel] = narrow<T>(sum);
  }
}

template <class T, int kColumns>
__global__ void __launch_bounds__(kTileThreads, 4)
    convolveTile(const __grid_constant__ ConvolveProblem problem, PackedWeights<T> packed) {
  constexpr int kDepth = kStepDepth<T>;
  auto &shared = sharedMemory<Shared<T, kColumns>>();
  const NeighbourTable &table = problem.table;
  const Channels &channels = problem.channels;
  unsigned allPanels = static_cast<unsigned>(channels.groups) * packed.panels;
  unsigned panel = blockIdx.x % allPanels;
  unsigned group = panel / packed.panels;
  int64_t column = int64_t{blockIdx.x / allPanels} * kTileThreads + threadIdx.x;
  bool hasTarget = column < table.targetCount;
  int32_t target = hasTarget ? table.order[column] : -1;
  int warp = threadIdx.x / kWarpSize;
  int firstRow = warp * kWarpRows;
  const T *values = static_cast<const T *>(problem.values) + group * channels.in;
  bool valuesAreInPacks = isInPacks<T>(problem.values, channels.in);

  using Product = WarpProduct<T, kColumns, false>;
  Product product;
  for (int firstTap = 0; firstTap < table.taps; firstTap += kBatchTaps) {
    unsigned ownTaps = 0;
#pragma unroll
    for (int tap = 0; tap < kBatchTaps; ++tap) {
      int32_t source = hasTarget && firstTap + tap < table.taps
                           ? __ldg(table.ofTap(firstTap + tap) + column)
                           : NeighbourTable::kAbsent;
      shared.sources[tap][threadIdx.x] = source;
      ownTaps |= source >= 0 ? 1U << tap : 0;
    }
    ownTaps = __reduce_or_sync(kFullWarp, ownTaps);
    if (threadIdx.x % kWarpSize == 0)
      shared.tapsOfWarps[warp] = ownTaps;
    __syncthreads();
    unsigned taps = 0;
    for (unsigned ofWarp : shared.tapsOfWarps)
      taps |= ofWarp;

    const T *weights =
        packed.data + (panel * table.taps + firstTap) * packed.steps * (kDepth * kColumns);
    StepCursor loading{taps};
    StepCursor multiplying{taps};
    auto load = [&](int stage) {
      int tap = loading.tap();
      int depth = loading.step * kDepth;
      if (ownTaps >> tap & 1)
        Columns<T>{values + depth, channels.allIn(), channels.in - depth, valuesAreInPacks}
            .template gather<kWarpRows, kWarpSize>(
                shared.values[stage].rows + firstRow,
                [&](int row) { return shared.sources[tap][firstRow + row]; });
      int64_t step = tap * packed.steps + loading.step;
      Columns<T>{weights + step * (kDepth * kColumns), kColumns, kColumns, true}
          .template gather<kDepth, kTileThreads>(shared.weights[stage].rows,
                                                 [](int row) { return row; });
      loading.advance(packed.steps);
    };
    auto multiply = [&](int stage) {
      if (ownTaps >> multiplying.tap() & 1)
        product.add(shared.values[stage].rows + firstRow, 0, shared.weights[stage].rows, 0);
      multiplying.advance(packed.steps);
    };
    pipeline<kStages<T>>(__popc(taps) * packed.steps, load, multiply);
  }

  constexpr int kRun = Product::kRun;
  int64_t firstOut = int64_t{panel % packed.panels} * kColumns;
  int64_t firstChannel = group * channels.out + firstOut;
  int width = static_cast<int>(min(int64_t{kColumns}, channels.out - firstOut));
  bool isInRuns = channels.out % kRun == 0;
  bool hasNan = false;
  product.forEachRun([&](int row, int first, Pack<Accumulator<T>, kRun> sums) {
    int32_t owner = __shfl_sync(kFullWarp, target, row);
    if (owner < 0 || first >= width)
      return;
    T *to = static_cast<T *>(problem.result) + owner * channels.allOut() + firstChannel + first;
    Pack<T, kRun> rounded = narrowPack<T>(sums);
    if (isInRuns)
      storePack(to, rounded);
#pragma unroll
    for (int lane = 0; lane < kRun; ++lane) {
      hasNan |= isnan(sums[lane]);
      if (!isInRuns && first + lane < width)
        to[lane] = rounded[lane];
    }
  });
  __syncwarp();
  if (__any_sync(kFullWarp, hasNan) && hasTarget)
    recomputeNans<T>(problem, column, firstChannel, width);
}

template <class T>
PackedWeights<T> packWeights(Stream &stream, const ConvolveProblem &problem, int columns) {
  const Channels channels = problem.channels;
  const WeightView weights = problem.weights;
  int64_t taps = problem.table.taps;
  int64_t panels = ceilDiv(channels.out, columns);
  int64_t depth = roundUp(channels.in, kStepDepth<T>);
  int64_t count = channels.groups * panels * taps * depth * columns;
  T *packed = stream.scratch<T>(count);
  Loops::forEach(stream, count, [=] __device__(int64_t element) {
    int64_t row = element / columns;
    int64_t matrix = row / depth;
    int64_t panel = matrix / taps;
    int64_t in = row % depth;
    int64_t out = panel % panels * columns + element % columns;
    packed[element] = in < channels.in && out < channels.out
                          ? *weights.at<T>(matrix % taps, panel / panels, in, out)
                          : T{};
  });
  return {packed, static_cast<int>(panels), static_cast<int>(depth / kStepDepth<T>)};
}

/// Takes the narrowest tile that holds a group's channels, or else the widest.
template <class T, int kColumns>
void convolveTiles(Stream &stream, const ConvolveProblem &problem) {
  if constexpr (kColumns > 32)
    if (problem.channels.out <= kColumns / 2)
      return convolveTiles<T, kColumns / 2>(stream, problem);
  PackedWeights<T> packed = packWeights<T>(stream, problem, kColumns);
  int64_t tiles = ceilDiv(problem.table.targetCount, kTileThreads);
  launchTiles<Shared<T, kColumns>>(stream, convolveTile<T, kColumns>,
                                   tiles * problem.channels.groups * packed.panels, problem,
                                   packed);
}

} // namespace

void ConvolutionTiles::convolve(Stream &stream, DType dtype, const ConvolveProblem &problem) {
  dispatch<FloatTypes>(
      dtype, [&]<class T>() { convolveTiles<T, sizeof(T) == 8 ? 32 : 64>(stream, problem); });
}

} // namespace sparse_mlir::kernels::cuda
