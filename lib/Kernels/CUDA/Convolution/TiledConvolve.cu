// A block owns some targets and a panel of their channels, and goes through the taps in one of two
// ways. `convolveTile` keeps the sums in registers and multiplies absent neighbours as zeros; its
// table is sorted, so that a warp can skip many taps. `convolvePairs` multiplies only what is
// present, at the price of adding each tap's products to the result in memory.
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

  /// Starts to load one step of a panel, counted through all taps. The whole block calls it.
  template <int kColumns>
  __device__ __forceinline__ void load(int64_t step,
                                       SharedTile<T, kStepDepth<T>, kColumns> &tile) const {
    Columns<T>{data + step * (kStepDepth<T> * kColumns), kColumns, kColumns, true}
        .template gather<kStepDepth<T>, kTileThreads>(tile.rows, [](int row) { return row; });
  }
};

/// The channels that a block owns; its number is that of its targets, then its group and panel.
template <class T, int kColumns>
struct Panel {
  __device__ __forceinline__ Panel(const ConvolveProblem &problem, const PackedWeights<T> &packed) {
    const Channels &channels = problem.channels;
    unsigned count = static_cast<unsigned>(channels.groups) * packed.panels;
    unsigned number = blockIdx.x % count;
    unsigned group = number / packed.panels;
    int64_t firstOut = int64_t{number % packed.panels} * kColumns;
    tile = blockIdx.x / count;
    firstStep = number * problem.table.taps * packed.steps;
    firstIn = group * channels.in;
    firstChannel = group * channels.out + firstOut;
    width = static_cast<int>(min(int64_t{kColumns}, channels.out - firstOut));
  }

  /// What one step reads of the values.
  __device__ __forceinline__ Columns<T> valuesAt(const ConvolveProblem &problem, int step) const {
    const Channels &channels = problem.channels;
    int depth = step * kStepDepth<T>;
    return {static_cast<const T *>(problem.values) + firstIn + depth, channels.allIn(),
            channels.in - depth, isInPacks<T>(problem.values, channels.in)};
  }

  unsigned tile;
  int width;
  int64_t firstStep, firstIn, firstChannel;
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

/// Goes through the steps of each pass; `first` is a warp's first pair.
struct PassCursor {
  int first;
  int step = 0;

  __device__ __forceinline__ void advance(int steps) {
    if (++step == steps) {
      step = 0;
      first += kTileThreads;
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
    Total<Accumulator<T>> sum{};
    for (int64_t tap = 0; tap < table.taps && !isnan(sum.value()); ++tap)
      if (int32_t source = table.ofTap(tap)[column]; source >= 0)
        sum.add(termOf<T>(problem, tap, source, channel));
    result[channel] = narrow<T>(sum.value());
  }
}

template <class T, bool kIsTf32, int kColumns, bool kIsDeep>
__global__ void __launch_bounds__(kTileThreads, 4)
    convolveTile(const __grid_constant__ ConvolveProblem problem, PackedWeights<T> packed) {
  auto &shared = sharedMemory<Shared<T, kColumns>>();
  const NeighbourTable &table = problem.table;
  const Channels &channels = problem.channels;
  const Panel<T, kColumns> panel(problem, packed);
  int64_t column = int64_t{panel.tile} * kTileThreads + threadIdx.x;
  bool hasTarget = column < table.targetCount;
  int32_t target = hasTarget ? table.order[column] : -1;
  int warp = threadIdx.x / kWarpSize;
  int firstRow = warp * kWarpRows;

  using Product = std::conditional_t<kIsDeep, DeepWarpProduct<T, kColumns, kIsTf32>,
                                     WarpProduct<T, kColumns, false, kIsTf32>>;
  Product product;
  [[maybe_unused]] typename DeepWarpProduct<T, kColumns, kIsTf32>::Totals totals;
  if constexpr (kIsDeep)
    product.start(totals);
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
    ownTaps = warpOr(ownTaps);
    if (threadIdx.x % kWarpSize == 0)
      shared.tapsOfWarps[warp] = ownTaps;
    __syncthreads();
    unsigned taps = 0;
    for (unsigned ofWarp : shared.tapsOfWarps)
      taps |= ofWarp;

    StepCursor loading{taps};
    StepCursor multiplying{taps};
    auto load = [&](int stage) {
      int tap = loading.tap();
      if (ownTaps >> tap & 1)
        panel.valuesAt(problem, loading.step)
            .template gather<kWarpRows, kWarpSize>(
                shared.values[stage].rows + firstRow,
                [&](int row) { return shared.sources[tap][firstRow + row]; });
      packed.load(panel.firstStep + int64_t{firstTap + tap} * packed.steps + loading.step,
                  shared.weights[stage]);
      loading.advance(packed.steps);
    };
    auto multiply = [&](int stage) {
      if (ownTaps >> multiplying.tap() & 1)
        product.add(shared.values[stage].rows + firstRow, 0, shared.weights[stage].rows);
      multiplying.advance(packed.steps);
    };
    pipeline<kStages<T>>(__popc(taps) * packed.steps, load, multiply);
  }

  constexpr int kRun = Product::kRun;
  bool isInRuns = channels.out % kRun == 0;
  bool hasNan = false;
  product.forEachRun([&](int row, int first, Pack<Accumulator<T>, kRun> sums) {
    int32_t owner = shuffleFrom(target, row);
    if (owner < 0 || first >= panel.width)
      return;
    T *to =
        static_cast<T *>(problem.result) + owner * channels.allOut() + panel.firstChannel + first;
    Pack<T, kRun> rounded = narrowPack<T>(sums);
    if (isInRuns)
      storePack(to, rounded);
#pragma unroll
    for (int lane = 0; lane < kRun; ++lane) {
      hasNan |= isnan(sums[lane]);
      if (!isInRuns && first + lane < panel.width)
        to[lane] = rounded[lane];
    }
  });
  warpSync();
  if (warpAny(hasNan) && hasTarget)
    recomputeNans<T>(problem, column, panel.firstChannel, panel.width);
}

template <class T, int kColumns>
struct SharedPairs {
  SharedTile<T, kTileThreads, kStepDepth<T>> values[kStages<T>];
  SharedTile<T, kStepDepth<T>, kColumns> weights[kStages<T>];
  PairList list;
};

/// A pass multiplies up to 128 of one tap's pairs. Rows of the result are made of whole packs.
template <class T, int kColumns>
__global__ void __launch_bounds__(kTileThreads, 4)
    convolvePairs(const __grid_constant__ ConvolveProblem problem, PackedWeights<T> packed,
                  int tileTargets) {
  constexpr int kRun = kPackWidth<T>;
  constexpr int kRowPacks = kColumns / kRun;
  auto &shared = sharedMemory<SharedPairs<T, kColumns>>();
  const NeighbourTable &table = problem.table;
  const Panel<T, kColumns> panel(problem, packed);
  int64_t firstTarget = int64_t{panel.tile} * tileTargets;
  int targets = static_cast<int>(min(int64_t{tileTargets}, table.targetCount - firstTarget));
  int64_t stride = problem.channels.allOut();
  T *result = static_cast<T *>(problem.result) + firstTarget * stride + panel.firstChannel;
  if (int column = threadIdx.x % kRowPacks * kRun; column < panel.width)
    for (int row = threadIdx.x / kRowPacks; row < targets; row += kTileThreads / kRowPacks)
      storePack(result + row * stride + column, Pack<T>{});

  for (int tap = 0; tap < table.taps; ++tap) {
    int pairs = listPairs(table.ofTap(tap) + firstTarget, targets, shared.list);
    // Rotating the warps evens out which of them is idle in the last pass.
    int firstRow = (threadIdx.x / kWarpSize + tap + panel.tile) % kTileWarps * kWarpRows;
    PassCursor loading{firstRow};
    PassCursor multiplying{firstRow};
    WarpProduct<T, kColumns, false> product;
    auto load = [&](int stage) {
      if (loading.first < pairs)
        panel.valuesAt(problem, loading.step)
            .template gather<kWarpRows, kWarpSize>(
                shared.values[stage].rows + firstRow, [&](int row) {
                  return loading.first + row < pairs ? shared.list.sources[loading.first + row]
                                                     : -1;
                });
      packed.load(panel.firstStep + int64_t{tap} * packed.steps + loading.step,
                  shared.weights[stage]);
      loading.advance(packed.steps);
    };
    auto multiply = [&](int stage) {
      int first = multiplying.first;
      multiplying.advance(packed.steps);
      if (first >= pairs)
        return;
      product.add(shared.values[stage].rows + firstRow, 0, shared.weights[stage].rows);
      if (multiplying.step > 0)
        return;
      // All loads come before any store, so that they wait together.
      auto forEachPlace = [&](const auto &visit) {
        product.forEachRun([&](int row, int column, Pack<T> &sums) {
          if (first + row < pairs && column < panel.width)
            visit(result + shared.list.targets[first + row] * stride + column, sums);
        });
      };
      forEachPlace([](T *place, Pack<T> &sums) {
        Pack<T> earlier = loadPack<kRun>(place);
#pragma unroll
        for (int lane = 0; lane < kRun; ++lane)
          sums[lane] += earlier[lane];
      });
      forEachPlace([](T *place, Pack<T> &sums) { storePack(place, sums); });
      product = {};
    };
    pipeline<kStages<T>>((pairs + kTileThreads - 1) / kTileThreads * packed.steps, load, multiply);
  }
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
template <class T, bool kIsTf32, int kColumns>
void convolveTiles(Stream &stream, const ConvolveProblem &problem) {
  if constexpr (kColumns > 32)
    if (problem.channels.out <= kColumns / 2)
      return convolveTiles<T, kIsTf32, kColumns / 2>(stream, problem);
  PackedWeights<T> packed = packWeights<T>(stream, problem, kColumns);
  int64_t targets = problem.table.targetCount;
  int64_t panels = problem.channels.groups * packed.panels;
  if constexpr (std::is_same_v<T, float> && !kIsTf32 && kColumns == 64)
    if (!problem.table.order) {
      // Large tiles fill their passes best, if there are enough of them. No sum depends on this.
      int tileTargets = 1024;
      while (tileTargets > 256 &&
             targets / tileTargets * panels < 12 * of(stream).multiprocessors())
        tileTargets /= 2;
      return launchTiles<SharedPairs<T, kColumns>>(stream, convolvePairs<T, kColumns>,
                                                   ceilDiv(targets, tileTargets) * panels, problem,
                                                   packed, tileTargets);
    }
  bool isDeep = problem.table.taps * problem.channels.in > 2 * kRunDepth<T>;
  launchTiles<Shared<T, kColumns>>(stream,
                                   isDeep ? convolveTile<T, kIsTf32, kColumns, true>
                                          : convolveTile<T, kIsTf32, kColumns, false>,
                                   ceilDiv(targets, kTileThreads) * panels, problem, packed);
}

} // namespace

/// `convolvePairs`, which needs no sorted table, repays its memory traffic only on wide `f32`
/// layers. It adds a tap's channels as one run and the taps as another, so both must fit a run.
bool ConvolutionTiles::needsSortedTable(DType dtype, int64_t taps, const Channels &channels,
                                        bool allowsTf32) {
  return dtype != DType::F32 || allowsTf32 || channels.in < 128 || channels.out <= 32 ||
         channels.out % kPackWidth<float> != 0 || std::max(taps, channels.in) > kLongestRun;
}

void ConvolutionTiles::convolve(Stream &stream, DType dtype, const ConvolveProblem &problem) {
  dispatchPrecision<FloatTypes>(dtype, problem.allowsTf32, [&]<class T, bool kIsTf32>() {
    convolveTiles<T, kIsTf32, sizeof(T) == 8 ? 32 : 64>(stream, problem);
  });
}

} // namespace sparse_mlir::kernels::cuda
