// `convolveTile` of TiledConvolve.cu for wide layers of half types, with the products of a
// warpgroup. Its time is that of reading rows and weights from L2, so its panels are wide.
#include "Kernels/CUDA/Core/GroupProduct.cuh"
#include "Panels.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kTargets = 2 * kGroupRows, kStep = kSlabBytes / 2, kStages = 2;
/// The taps that one word of bits stands for.
constexpr int kBatchTaps = 32;

template <class T, int kColumns>
struct Shared {
  SwizzledTile<T, kTargets, kStep> values[kStages];
  SwizzledTile<T, kStep, kColumns> weights[kStages];
  unsigned tapsOfWarps[kTileWarps];
};

template <class T, int kColumns>
__global__ void __launch_bounds__(kGroupThreads, kColumns == 64 ? 4 : 3)
    convolvePanel(const __grid_constant__ ConvolveProblem problem,
                  PackedWeights<T, kColumns, kStep> packed) {
  auto &shared = sharedMemory<Shared<T, kColumns>>();
  const NeighbourTable &table = problem.table;
  const Channels &channels = problem.channels;
  const Panel<T, kColumns, kStep> panel(problem, packed);
  int64_t firstColumn = int64_t{panel.tile} * kTargets;

  // A warp copies 32 of the rows, four at a time. Each lane looks up the source of one of them.
  constexpr int kRowsAtOnce = kGroupThreads / 8;
  int warp = threadIdx.x / kWarpSize;
  int64_t column = firstColumn + 4 * warp + laneNumber() % 4 + laneNumber() / 4 * kRowsAtOnce;
  auto sourceAt = [&](int tap) {
    return column < table.targetCount && tap < table.taps ? __ldg(table.ofTap(tap) + column)
                                                          : NeighbourTable::kAbsent;
  };

  Fragments<kColumns> sums[2] = {};
  for (int firstTap = 0; firstTap < table.taps; firstTap += kBatchTaps) {
    unsigned taps = 0;
#pragma unroll
    for (int tap = 0; tap < kBatchTaps; ++tap)
      taps |= sourceAt(firstTap + tap) >= 0 ? 1U << tap : 0;
    taps = warpOr(taps);
    if (laneNumber() == 0)
      shared.tapsOfWarps[warp] = taps;
    __syncthreads();
    for (unsigned ofWarp : shared.tapsOfWarps)
      taps |= ofWarp;

    StepCursor loading{taps};
    int32_t source = sourceAt(firstTap + max(loading.tap(), 0));
    auto load = [&](int stage) {
      panel.valuesAt(problem, loading.step)
          .template gather<kGroupThreads>(shared.values[stage], [&](unsigned row) {
            return shuffleFrom(source, row % 4 + row / kRowsAtOnce * 4);
          });
      packed.load(panel.firstStep + int64_t{firstTap + loading.tap()} * packed.steps + loading.step,
                  shared.weights[stage]);
      loading.advance(packed.steps);
      if (loading.step == 0 && loading.taps != 0)
        source = sourceAt(firstTap + loading.tap());
    };
    auto multiply = [&](int stage) {
#pragma unroll
      for (int half = 0; half < 2; ++half)
        startProduct(operand<Depth::AlongRows>(shared.values[stage], half * kGroupRows),
                     operand<Depth::DownColumns>(shared.weights[stage]), sums[half]);
      finishProducts(sums[0], sums[1]);
    };
    pipeline<kStages>(__popc(taps) * packed.steps, load, multiply);
  }

  // From here on a lane stands for one of its warp's rows of sums.
  column = firstColumn + laneNumber() / kFragmentRows * kGroupRows + firstRowOfWarp() +
           laneNumber() % kFragmentRows;
  int32_t target = column < table.targetCount ? table.order[column] : -1;
  T *result = static_cast<T *>(problem.result) + panel.firstChannel;
  bool isSuspect = false;
#pragma unroll
  for (int half = 0; half < 2; ++half)
#pragma unroll
    for (int own = 0; own < 2; ++own) {
      int32_t owner = shuffleFrom(target, half * kFragmentRows + rowOfCell(2 * own));
      storeRow(sums[half], own, owner >= 0 ? result + owner * channels.allOut() : nullptr,
               panel.width, isInPacks<T>(problem.result, channels.out));
      isSuspect |= sums[half].hasNonFinite(own);
    }
  warpSync();
  if (warpAny(isSuspect) && target >= 0)
    recomputeNans<T>(problem, column, panel.firstChannel, panel.width);
}

template <class T, int kColumns>
void launchPanels(Stream &stream, const ConvolveProblem &problem) {
  auto packed = PackedWeights<T, kColumns, kStep>::of(stream, problem);
  int64_t count =
      ceilDiv(problem.table.targetCount, kTargets) * problem.channels.groups * packed.panels;
  launchTiles<Shared<T, kColumns>>(stream, convolvePanel<T, kColumns>, count, problem, packed);
}

} // namespace

void convolveHalves(Stream &stream, DType dtype, const ConvolveProblem &problem) {
  dispatch<HalfTypes>(dtype, [&]<class T>() {
    (problem.channels.out <= 64 ? launchPanels<T, 64> : launchPanels<T, 128>)(stream, problem);
  });
}

} // namespace sparse_mlir::kernels::cuda
