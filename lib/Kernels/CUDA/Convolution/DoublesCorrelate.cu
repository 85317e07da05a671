// A warp sums a rectangle of one tap's weights over a part of the targets, and reads the rows of
// their pairs straight into registers. Adjacent warps read many of the same rows.
#include "Doubles.cuh"
#include "Kernels/CUDA/Reduction/Partials.h"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWarps = 4;
constexpr int kResidentBlocks = 3;
constexpr int kRounds = 16;
constexpr int kListTargets = kRounds * kWarpSize;
/// A step takes a pair for each lane of a quad. So many steps are being loaded at any time.
constexpr int kAhead = 5;

struct Rectangles {
  int down, across;
  int64_t partTargets;
};

/// One lane's channels of the values on one side.
template <int kRun, bool kIsInPacks>
struct LaneChannels {
  __device__ __forceinline__ LaneChannels(const void *values, int64_t groups, int64_t width,
                                          int group, int rectangle)
      : first((rectangle * kQuads + laneNumber() / kQuadLanes) * kRun),
        valid(static_cast<int>(width) - first),
        rowBytes(static_cast<int>(groups * width * sizeof(float))),
        data(static_cast<const float *>(values) + group * width + first) {}

  __device__ __forceinline__ Pack<float, kRun> load(int row) const {
    return loadChannels<kRun, kIsInPacks>(rowAddress(data, row, rowBytes), valid);
  }

  int first, valid, rowBytes;
  const float *data;
};

/// A lane reads `kIn` channels of a source and `kOut` of a target. The order of a rectangle's rows
/// and columns is free, so adjacent channels go to different tiles.
template <int kIn, int kOut, bool kIsInPacks>
__global__ void __launch_bounds__(kWarps *kWarpSize, kResidentBlocks)
    correlateRectangles(const __grid_constant__ CorrelateProblem problem, Rectangles rectangles,
                        const __grid_constant__ PartialWeights<float> partials) {
  const NeighbourTable &table = problem.table;
  const Channels &channels = problem.channels;
  int64_t rest = threadIndex() / kWarpSize;
  const int across = takeDigit(rest, rectangles.across), down = takeDigit(rest, rectangles.down);
  const int group = takeDigit(rest, channels.groups), tap = takeDigit(rest, table.taps);
  if (rest >= partials.parts)
    return;
  const int part = static_cast<int>(rest), member = laneNumber() % kQuadLanes;
  auto &list = sharedMemory<WarpPairs<kRounds>[kWarps]>()[threadIdx.x / kWarpSize];
  const LaneChannels<kIn, kIsInPacks> sources(problem.atSources, channels.groups, channels.in,
                                              group, down);
  const LaneChannels<kOut, kIsInPacks> targets(problem.atTargets, channels.groups, channels.out,
                                               group, across);

  double sums[kIn / 2][kOut][4] = {};
  const unsigned end = min(table.targetCount, (rest + 1) * rectangles.partTargets);
#pragma unroll 1
  for (unsigned top = rest * rectangles.partTargets; top < end; top += kListTargets) {
    const unsigned pairs = list.list({table.ofTap(tap) + top, static_cast<int>(end - top)});
    Pack<float, kIn> lhs[kAhead];
    Pack<float, kOut> rhs[kAhead];
    auto load = [&](int slot, unsigned pair) {
      lhs[slot] = {};
      rhs[slot] = {};
      if (pair < pairs) {
        lhs[slot] = sources.load(list.sources[pair]);
        rhs[slot] = targets.load(top + list.targets[pair]);
      }
    };
#pragma unroll
    for (int slot = 0; slot < kAhead; ++slot)
      load(slot, slot * kQuadLanes + member);
#pragma unroll 1
    for (unsigned first = 0; first < pairs; first += kAhead * kQuadLanes)
#pragma unroll
      for (int slot = 0; slot < kAhead; ++slot) {
        addOuterProducts(lhs[slot], rhs[slot], sums);
        load(slot, first + (kAhead + slot) * kQuadLanes + member);
      }
  }

#pragma unroll
  for (int k = 0; k < kIn; ++k)
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      int column = (across * kQuads + 2 * member + half) * kOut;
      Pack<float, kOut> result;
#pragma unroll
      for (int tile = 0; tile < kOut; ++tile)
        result[tile] = static_cast<float>(sums[k / 2][tile][k % 2 * 2 + half]);
      if (k < sources.valid && column < channels.out)
        storePack(partials.at(part, tap, sources.first + k, group) + column, result);
    }
}

template <int kIn, int kOut, bool kIsInPacks>
void launchRectangles(Stream &stream, const CorrelateProblem &problem) {
  // Enough to fill a large GPU several times. It must not depend on the GPU, as the sums do on it.
  constexpr int64_t kWantedWarps = 16384;
  constexpr int64_t kFewestTargets = 256;
  const Channels &channels = problem.channels;
  if constexpr (kIn > 2)
    if (channels.in <= 2 * kQuads)
      return launchRectangles<2, kOut, kIsInPacks>(stream, problem);
  if constexpr (kOut > 2 && kIsInPacks)
    if (channels.out <= 2 * kQuads)
      return launchRectangles<kIn, 2, kIsInPacks>(stream, problem);
  Rectangles rectangles{static_cast<int>(ceilDiv(channels.in, kIn * kQuads)),
                        static_cast<int>(ceilDiv(channels.out, kOut * kQuads))};
  int64_t partWarps = problem.table.taps * channels.groups * rectangles.down * rectangles.across;
  int64_t targets = problem.table.targetCount;
  rectangles.partTargets =
      roundUp(ceilDiv(targets, ceilDiv(kWantedWarps, partWarps)), kFewestTargets);
  PartialWeights<float> partials(stream, problem, ceilDiv(targets, rectangles.partTargets),
                                 roundUp(channels.out, kPackWidth<float>));
  launch(stream, correlateRectangles<kIn, kOut, kIsInPacks>,
         blocks(ceilDiv(partials.parts * partWarps, kWarps), kWarps * kWarpSize,
                kWarps * sizeof(WarpPairs<kRounds>)),
         problem, rectangles, partials);
  if (int64_t size = partials.partSize(); partials.pitch == channels.out)
    reduce(stream, Reduction::Sum, {{partials.data, DType::F32}, {partials.parts, size}},
           {{problem.result, DType::F32}, {1, size}});
  else
    addParts<Loops>(stream, problem, partials);
}

} // namespace

void correlateInDoubles(Stream &stream, const CorrelateProblem &problem) {
  if (hasRowsOfPacks(problem.atSources, problem.channels.in) &&
      hasRowsOfPacks(problem.atTargets, problem.channels.out))
    launchRectangles<4, 4, true>(stream, problem);
  else
    launchRectangles<4, 4, false>(stream, problem);
}

} // namespace sparse_mlir::kernels::cuda
