// The gradient of the weights, with the products of single warps.
#include "Squares.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kStages = 2;

/// A small square needs fewer than all warps, so this many sets of warps split the pairs between
/// them.
template <int kSide>
constexpr int kTurns = kTileWarps / (kSide / kWarpRows);

template <class T, bool kIsTf32, int kSide>
struct Shared {
  static constexpr int kStepPairs = kTurns<kSide> * kStepDepth<T>;

  SharedTile<T, kIsTf32, kStepPairs, kSide> atSources[kStages];
  SharedTile<T, kIsTf32, kStepPairs, kSide> atTargets[kStages];
  PairList list;
};

/// A run of additions ends with the first list that brings it to this many pairs.
template <class T, int kSide>
constexpr int64_t kRunPairs = kTurns<kSide> * kRunDepth<T>;

/// If `kIsDeep`, a part may hold several runs, each of which adds to those before it in memory.
template <class T, bool kIsTf32, int kSide, bool kIsDeep>
__global__ void __launch_bounds__(kTileThreads, 4)
    correlateTile(const __grid_constant__ CorrelateProblem problem, SquareTiling tiling,
                  PartialWeights<T> partials) {
  using Memory = Shared<T, kIsTf32, kSide>;
  constexpr int kStepPairs = Memory::kStepPairs;
  auto &shared = sharedMemory<Memory>();
  const Channels &channels = problem.channels;
  const Square<T> square(problem, tiling, kSide);
  int warp = threadIdx.x / kWarpSize;
  int turn = warp % kTurns<kSide>;
  int firstRow = warp / kTurns<kSide> * kWarpRows;

  using Product = WarpProduct<T, kSide, true, kIsTf32>;
  // Gives the number of pairs among the targets from `first` on that one list holds.
  auto addList = [&](Product &product, int64_t first) {
    return square.template stream<kStages, kStepPairs>(first, shared, [&](int stage) {
      product.add(shared.atSources[stage].from(turn * kStepDepth<T>, firstRow),
                  shared.atTargets[stage].from(turn * kStepDepth<T>));
    });
  };
  auto store = [&](Product &product, bool accumulates) {
    product.forEachRun([&](int row, int column, Pack<Accumulator<T>, Product::kRun> sums) {
      int in = square.firstIn + firstRow + row;
      if (in >= channels.in || square.firstOut + column >= channels.out)
        return;
      auto *to = partials.at(square.part * kTurns<kSide> + turn, square.tap, in, square.group) +
                 square.firstOut + column;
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
  int64_t first = square.first;
  bool accumulates = false;
  do {
    Product product;
    for (int pairs = 0; first < square.end && (!kIsDeep || pairs < kRunPairs<T, kSide>);
         first += PairList::kCapacity)
      pairs += addList(product, first);
    store(product, accumulates);
    accumulates = true;
  } while (kIsDeep && first < square.end);
}

template <class T, bool kIsTf32, int kSide>
void correlateTiles(Stream &stream, const CorrelateProblem &problem) {
  const Channels &channels = problem.channels;
  if constexpr (kSide > 32)
    if (std::min(channels.in, channels.out) <= kSide / 2)
      return correlateTiles<T, kIsTf32, kSide / 2>(stream, problem);
  SquareTiling tiling(problem, kSide, kLongestRun * kRunDepth<T>);
  PartialWeights<T> partials(stream, problem, tiling.parts * kTurns<kSide>,
                             roundUp(channels.out, kPackWidth<Accumulator<T>>));
  bool isDeep = tiling.partTargets > 2 * kRunPairs<T, kSide>;
  launchTiles<Shared<T, kIsTf32, kSide>>(stream,
                                         isDeep ? correlateTile<T, kIsTf32, kSide, true>
                                                : correlateTile<T, kIsTf32, kSide, false>,
                                         tiling.blocks, problem, tiling, partials);
  addParts<Loops>(stream, problem, partials);
}

} // namespace

void ConvolutionTiles::correlate(Stream &stream, DType dtype, const CorrelateProblem &problem) {
  dispatchPrecision<FloatTypes>(dtype, problem.allowsTf32, [&]<class T, bool kIsTf32>() {
    correlateTiles<T, kIsTf32, sizeof(T) == 8 ? 32 : 64>(stream, problem);
  });
}

} // namespace sparse_mlir::kernels::cuda
