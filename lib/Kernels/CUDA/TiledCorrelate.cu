// A block owns a square of one tap's weights and one part of the targets. It lists those that have
// a neighbour at the tap, and these pairs are the depth of its product.
#include "TiledConvolution.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kStages = 2;

/// The warps that the square's rows leave over take turns at the pairs, each with sums of its own.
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

template <class T, int kSide>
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
  auto next = [&](int64_t count) {
    int digit = static_cast<int>(part % static_cast<unsigned>(count));
    part /= static_cast<unsigned>(count);
    return digit;
  };
  int firstOut = next(tiling.across) * kSide;
  int firstIn = next(tiling.down) * kSide;
  int group = next(channels.groups);
  int tap = next(table.taps);
  int warp = threadIdx.x / kWarpSize;
  int turn = warp % kTurns<kSide>;
  int firstRow = warp / kTurns<kSide> * kWarpRows;

  Columns<T> atSources{static_cast<const T *>(problem.atSources) + group * channels.in + firstIn,
                       channels.allIn(), channels.in - firstIn,
                       isInPacks<T>(problem.atSources, channels.in)};
  using Product = WarpProduct<T, kSide, true>;
  Product product;
  int64_t end = min(table.targetCount, (part + 1) * tiling.partTargets);
  for (int64_t first = part * tiling.partTargets; first < end; first += PairList::kCapacity) {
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
                  shared.atTargets[stage].rows + turn * kStepDepth<T>, 0);
    };
    pipeline<kStages>((pairs + kStepPairs - 1) / kStepPairs, load, multiply);
  }

  product.forEachRun([&](int row, int column, Pack<Accumulator<T>, Product::kRun> sums) {
    int in = firstIn + firstRow + row;
    if (in < channels.in && firstOut + column < channels.out)
      storePack(partials.at(part * kTurns<kSide> + turn, tap, in, group) + firstOut + column, sums);
  });
}

template <class T, int kSide>
void correlateTiles(Stream &stream, const CorrelateProblem &problem) {
  // Enough to fill a large GPU several times. It must not depend on the GPU, as the sums do on it.
  constexpr int64_t kWantedBlocks = 3072;
  constexpr int64_t kFewestTargets = 1024;
  const Channels &channels = problem.channels;
  if constexpr (kSide > 32)
    if (std::min(channels.in, channels.out) <= kSide / 2)
      return correlateTiles<T, kSide / 2>(stream, problem);
  Tiling tiling{static_cast<int>(ceilDiv(channels.in, kSide)),
                static_cast<int>(ceilDiv(channels.out, kSide))};
  int64_t partBlocks = problem.table.taps * channels.groups * tiling.down * tiling.across;
  int64_t targets = problem.table.targetCount;
  tiling.partTargets =
      roundUp(ceilDiv(targets, ceilDiv(kWantedBlocks, partBlocks)), kFewestTargets);
  int64_t parts = ceilDiv(targets, tiling.partTargets);
  PartialWeights<T> partials(stream, problem, parts * kTurns<kSide>,
                             roundUp(channels.out, kPackWidth<Accumulator<T>>));
  launchTiles<Shared<T, kSide>>(stream, correlateTile<T, kSide>, parts * partBlocks, problem,
                                tiling, partials);
  addParts<Loops>(stream, problem, partials);
}

} // namespace

void ConvolutionTiles::correlate(Stream &stream, DType dtype, const CorrelateProblem &problem) {
  dispatch<FloatTypes>(
      dtype, [&]<class T>() { correlateTiles<T, sizeof(T) == 8 ? 32 : 64>(stream, problem); });
}

} // namespace sparse_mlir::kernels::cuda
