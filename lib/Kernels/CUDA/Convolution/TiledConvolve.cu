// A block owns some targets and a panel of their channels, and goes through the taps in one of two
// ways. `convolveTile` keeps the sums in registers and multiplies absent neighbours as zeros; its
// table is sorted, so that a warp can skip many taps. `convolvePairs` multiplies only what is
// present, at the price of adding each tap's products to the result in memory.
#include "Panels.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// The taps whose neighbours are in shared memory together.
constexpr int kBatchTaps = 27;

template <class T>
constexpr int kStages = kIsHalf<T> ? 3 : 2;

template <class T, bool kIsTf32, int kColumns>
struct Shared {
  SharedTile<T, kIsTf32, kTileThreads, kStepDepth<T>> values[kStages<T>];
  SharedTile<T, kIsTf32, kStepDepth<T>, kColumns> weights[kStages<T>];
  int32_t sources[kBatchTaps][kTileThreads];
  unsigned tapsOfWarps[kTileWarps];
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

template <class T, bool kIsTf32, int kColumns, bool kIsDeep>
__global__ void __launch_bounds__(kTileThreads, 4)
    convolveTile(const __grid_constant__ ConvolveProblem problem,
                 PackedWeights<T, kColumns> packed) {
  auto &shared = sharedMemory<Shared<T, kIsTf32, kColumns>>();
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
                shared.values[stage].from(firstRow),
                [&](int row) { return shared.sources[tap][firstRow + row]; });
      packed.load(panel.firstStep + int64_t{firstTap + tap} * packed.steps + loading.step,
                  shared.weights[stage]);
      loading.advance(packed.steps);
    };
    auto multiply = [&](int stage) {
      if (ownTaps >> multiplying.tap() & 1)
        product.add(shared.values[stage].from(firstRow), shared.weights[stage].from());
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
  PaddedTile<T, kTileThreads, kStepDepth<T>> values[kStages<T>];
  PaddedTile<T, kStepDepth<T>, kColumns> weights[kStages<T>];
  PairList list;
};

/// A pass multiplies up to 128 of one tap's pairs. Rows of the result are made of whole packs.
template <class T, int kColumns>
__global__ void __launch_bounds__(kTileThreads, 4)
    convolvePairs(const __grid_constant__ ConvolveProblem problem,
                  PackedWeights<T, kColumns> packed, int tileTargets) {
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
                shared.values[stage].from(firstRow), [&](int row) {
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
      product.add(shared.values[stage].from(firstRow), shared.weights[stage].from());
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

/// Takes the narrowest tile that holds a group's channels, or else the widest.
template <class T, bool kIsTf32, int kColumns>
void convolveTiles(Stream &stream, const ConvolveProblem &problem) {
  if constexpr (kColumns > 32)
    if (problem.channels.out <= kColumns / 2)
      return convolveTiles<T, kIsTf32, kColumns / 2>(stream, problem);
  auto packed = PackedWeights<T, kColumns>::of(stream, problem);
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
  launchTiles<Shared<T, kIsTf32, kColumns>>(
      stream,
      isDeep ? convolveTile<T, kIsTf32, kColumns, true> : convolveTile<T, kIsTf32, kColumns, false>,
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
