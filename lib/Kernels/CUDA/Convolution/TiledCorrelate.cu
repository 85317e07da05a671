// A block owns a square of one tap's weights and one part of the targets. It lists those that have
// a neighbour at the tap, and these pairs are the depth of its product.
#include "TiledConvolution.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kStages = 2;

/// A small square needs fewer than all warps, so this many sets of warps split the pairs between
/// them.
template <int kSide>
constexpr int kTurns = kTileWarps / (kSide / kWarpRows);

template <class T, int kSide>
struct Shared {
  static constexpr int kStepPairs = kTurns<kSide> * kStepDepth<T>;

  SharedTile<T, kStepPairs, kSide> atSources[kStages];
  SharedTile<T, kStepPairs, kSide> atTargets[kStages];
  PairList list;
};

struct Tiling {
  /// Squares along each side of a group's weights.
  int down, across;
  int64_t partTargets;
};

/// A run of additions ends with the first list that brings it to this many pairs.
template <class T, int kSide>
constexpr int64_t kRunPairs = kTurns<kSide> * kRunDepth<T>;

/// If `kIsDeep`, a part may hold several runs, each of which adds to those before it in memory.
template <class T, bool kIsTf32, int kSide, bool kIsDeep>
__global__ void __launch_bounds__(kTileThreads, 4)
    correlateTile(const __grid_constant__ CorrelateProblem problem, Tiling tiling,
                  PartialWeights<T> partials) {
  using Memory = Shared<T, kSide>;
  constexpr int kStepPairs = Memory::kStepPairs;
  auto &shared = sharedMemory<Memory>();
  const NeighbourTable &table = problem.table;
  const Channels &channels = problem.channels;
  // Blocks that run at the same time read the same part.
  unsigned part = blockIdx.x;
  int firstOut = static_cast<int>(takeDigit(part, tiling.across)) * kSide;
  int firstIn = static_cast<int>(takeDigit(part, tiling.down)) * kSide;
  int group = takeDigit(part, channels.groups);
  int tap = takeDigit(part, table.taps);
  int warp = threadIdx.x / kWarpSize;
  int turn = warp % kTurns<kSide>;
  int firstRow = warp / kTurns<kSide> * kWarpRows;

  Columns<T> atSources{static_cast<const T *>(problem.atSources) + group * channels.in + firstIn,
                       channels.allIn(), channels.in - firstIn,
                       isInPacks<T>(problem.atSources, channels.in)};
  using Product = WarpProduct<T, kSide, true, kIsTf32>;
  int64_t end = min(table.targetCount, (part + 1) * tiling.partTargets);
  // Gives the number of pairs among the targets from `first` on that one list holds.
  auto addList = [&](Product &product, int64_t first) {
    int pairs =
        listPairs(table.ofTap(tap) + first,
                  static_cast<int>(min(int64_t{PairList::kCapacity}, end - first)), shared.list);
    Columns<T> atTargets{static_cast<const T *>(problem.atTargets) + first * channels.allOut() +
                             group * channels.out + firstOut,
                         channels.allOut(), channels.out - firstOut,
                         isInPacks<T>(problem.atTargets, channels.out)};
    int loaded = 0;
    auto load = [&](int stage) {
      atSources.template gather<kStepPairs, kTileThreads>(
          shared.atSources[stage].rows,
          [&](int row) { return loaded + row < pairs ? shared.list.sources[loaded + row] : -1; });
      atTargets.template gather<kStepPairs, kTileThreads>(
          shared.atTargets[stage].rows,
          [&](int row) { return loaded + row < pairs ? shared.list.targets[loaded + row] : -1; });
      loaded += kStepPairs;
    };
    auto multiply = [&](int stage) {
      product.add(shared.atSources[stage].rows + turn * kStepDepth<T>, firstRow,
                  shared.atTargets[stage].rows + turn * kStepDepth<T>);
    };
    pipeline<kStages>((pairs + kStepPairs - 1) / kStepPairs, load, multiply);
    return pairs;
  };
  auto store = [&](Product &product, bool accumulates) {
    product.forEachRun([&](int row, int column, Pack<Accumulator<T>, Product::kRun> sums) {
      int in = firstIn + firstRow + row;
      if (in >= channels.in || firstOut + column >= channels.out)
        return;
      auto *to = partials.at(part * kTurns<kSide> + turn, tap, in, group) + firstOut + column;
      if (accumulates) {
        auto earlier = loadPack<Product::kRun>(to);
#pragma unroll
        for (int lane = 0; lane < Product::kRun; ++lane)
          sums[lane] += earlier[lane];
      }
      storePack(to, sums);
    });
  };

  static_assert(PairList::kCapacity <= kRunPairs<T, kSide>);
  int64_t first = part * tiling.partTargets;
  bool accumulates = false;
  do {
    Product product;
    for (int pairs = 0; first < end && (!kIsDeep || pairs < kRunPairs<T, kSide>);
         first += PairList::kCapacity)
      pairs += addList(product, first);
    store(product, accumulates);
    accumulates = true;
  } while (kIsDeep && first < end);
}

template <class T, bool kIsTf32, int kSide>
void correlateTiles(Stream &stream, const CorrelateProblem &problem) {
  // Enough to fill a large GPU several times. It must not depend on the GPU, as the sums do on it.
  constexpr int64_t kWantedBlocks = 3072;
  constexpr int64_t kFewestTargets = 1024;
  const Channels &channels = problem.channels;
  if constexpr (kSide > 32)
    if (std::min(channels.in, channels.out) <= kSide / 2)
      return correlateTiles<T, kIsTf32, kSide / 2>(stream, problem);
  Tiling tiling{static_cast<int>(ceilDiv(channels.in, kSide)),
                static_cast<int>(ceilDiv(channels.out, kSide))};
  int64_t partBlocks = problem.table.taps * channels.groups * tiling.down * tiling.across;
  int64_t targets = problem.table.targetCount;
  tiling.partTargets =
      std::min(roundUp(ceilDiv(targets, ceilDiv(kWantedBlocks, partBlocks)), kFewestTargets),
               kLongestRun * kRunDepth<T>);
  int64_t parts = ceilDiv(targets, tiling.partTargets);
  PartialWeights<T> partials(stream, problem, parts * kTurns<kSide>,
                             roundUp(channels.out, kPackWidth<Accumulator<T>>));
  bool isDeep = tiling.partTargets > 2 * kRunPairs<T, kSide>;
  launchTiles<Shared<T, kSide>>(stream,
                                isDeep ? correlateTile<T, kIsTf32, kSide, true>
                                       : correlateTile<T, kIsTf32, kSide, false>,
                                parts * partBlocks, problem, tiling, partials);
  addParts<Loops>(stream, problem, partials);
}

} // namespace

void ConvolutionTiles::correlate(Stream &stream, DType dtype, const CorrelateProblem &problem) {
  dispatchPrecision<FloatTypes>(dtype, problem.allowsTf32, [&]<class T, bool kIsTf32>() {
    correlateTiles<T, kIsTf32, sizeof(T) == 8 ? 32 : 64>(stream, problem);
  });
}

} // namespace sparse_mlir::kernels::cuda
