// A warp keeps the sums of some targets and a slab of their channels in shared memory. In a *step*
// it holds one tap's weights for a chunk of the input channels in registers, and takes that tap's
// pairs eight at a time. The warps of a block have the same slab, and find its weights in L1.
#include "Doubles.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kWarps = 4;
/// A tile of weights has this many channels on each side, and takes two `mma`.
constexpr int kTileSide = 16;
constexpr int kPack = kPackWidth<float>;

/// A chunk is `kDown` tiles deep. A deeper one takes more registers, so fewer blocks run at once,
/// and each has room for more targets.
template <int kDown>
constexpr int kResidentBlocks = kDown == 1 ? 5 : (kDown == 2 ? 3 : 2);
template <int kDown>
constexpr int kRounds = kDown == 4 ? 5 : 2 * kDown;
template <int kDown>
constexpr int kMostTargets = kRounds<kDown> * kWarpSize;

/// What the lanes give one `mma` of the weights.
struct Fragment {
  double2 halves[2][kWarpSize];
};

/// The fragments are `[groups, slabs, chunks, taps, tiles down, 2, tiles across]`.
struct Steps {
  const Fragment *fragments;
  int slabs, chunks;
};

/// A slab is `kAcross` tiles wide.
template <int kDown, int kAcross>
struct alignas(16) WarpMemory {
  float sums[kMostTargets<kDown>][kAcross * kTileSide];
  WarpPairs<kRounds<kDown>> pairs;
};

/// Adds the products of eight pairs, from `first` on, to the sums of their targets. A lane has
/// `kRun` channels of two pairs, and its quad the same channels of the others. So that those fall
/// into different banks whichever the targets are, the lanes go through them in different orders.
template <int kDown, int kAcross>
__device__ __forceinline__ void addToSums(WarpMemory<kDown, kAcross> &memory, int first, int pairs,
                                          const double (&products)[kAcross][4]) {
  constexpr int kRun = 2 * kAcross;
  const int turn = laneNumber() % kRun, own = first + laneNumber() % kQuadLanes * 2;
  Pack<float, kRun> terms[2];
  float *sums[2];
#pragma unroll
  for (int side = 0; side < 2; ++side) {
    int target = memory.pairs.targets[min(own + side, pairs - 1)];
    sums[side] = memory.sums[target] + laneNumber() / kQuadLanes * kRun;
#pragma unroll
    for (int k = 0; k < kRun; ++k)
      terms[side][k] = static_cast<float>(products[k / 2][k % 2 * 2 + side]);
#pragma unroll
    for (int distance = 1; distance < kRun; distance *= 2) {
      Pack<float, kRun> before = terms[side];
#pragma unroll
      for (int k = 0; k < kRun; ++k)
        terms[side][k] = (turn & distance) != 0 ? before[k ^ distance] : before[k];
    }
#pragma unroll
    for (int k = 0; k < kRun; ++k)
      terms[side][k] += own + side < pairs ? sums[side][turn ^ k] : 0;
  }
#pragma unroll
  for (int side = 0; side < 2; ++side)
#pragma unroll
    for (int k = 0; k < kRun; ++k)
      if (own + side < pairs)
        sums[side][turn ^ k] = terms[side][k];
}

/// A quad reads the row of one pair. `values` is at the lane's first channel, from which on `valid`
/// exist.
template <int kDown, int kAcross, bool kIsInPacks>
__device__ __forceinline__ void takeStep(WarpMemory<kDown, kAcross> &memory, int pairs,
                                         const float *values, int rowBytes, int valid,
                                         const Fragment *fragments) {
  const int quad = laneNumber() / kQuadLanes;
  Pack<float> ahead[kDown];
  auto gather = [&](int first) {
    const float *row =
        rowAddress(values, memory.pairs.sources[min(first + quad, pairs - 1)], rowBytes);
#pragma unroll
    for (int down = 0; down < kDown; ++down)
      ahead[down] =
          loadChannels<kPack, kIsInPacks>(row + down * kTileSide, valid - down * kTileSide);
  };
  gather(0);
  double weights[2 * kDown][kAcross][kPack];
#pragma unroll
  for (int number = 0; number < 2 * kDown * kAcross; ++number)
#pragma unroll
    for (int half = 0; half < 2; ++half) {
      double2 both = __ldg(&fragments[number].halves[half][laneNumber()]);
      weights[number / kAcross][number % kAcross][2 * half] = both.x;
      weights[number / kAcross][number % kAcross][2 * half + 1] = both.y;
    }

#pragma unroll 1
  for (int first = 0; first < pairs; first += kQuads) {
    double row[2 * kDown][2];
#pragma unroll
    for (int k = 0; k < kDown * kPack; ++k)
      row[k / 2][k % 2] = ahead[k / kPack][k % kPack];
    if (first + kQuads < pairs)
      gather(first + kQuads);
    double products[kAcross][4] = {};
#pragma unroll
    for (int half = 0; half < 2 * kDown; ++half)
#pragma unroll
      for (int across = 0; across < kAcross; ++across)
        multiplyDoubles(weights[half][across], row[half], products[across]);
    addToSums(memory, first, pairs, products);
  }
}

template <int kDown, int kAcross, bool kIsInPacks>
__global__ void __launch_bounds__(kWarps *kWarpSize, kResidentBlocks<kDown>)
    convolveSlabs(const __grid_constant__ ConvolveProblem problem, Steps steps, int warpTargets) {
  constexpr int kRowPacks = kAcross * kTileSide / kPack;
  constexpr int kStepFragments = 2 * kDown * kAcross;
  const NeighbourTable &table = problem.table;
  const Channels &channels = problem.channels;
  const int warp = threadIdx.x / kWarpSize, taps = table.taps;
  unsigned rest = blockIdx.x;
  const int slab = takeDigit(rest, steps.slabs), group = takeDigit(rest, channels.groups);
  const int64_t firstTarget = (int64_t{rest} * kWarps + warp) * warpTargets;
  if (firstTarget >= table.targetCount)
    return;
  const int targets = min(int64_t{warpTargets}, table.targetCount - firstTarget);
  auto &memory = sharedMemory<WarpMemory<kDown, kAcross>[kWarps]>()[warp];
  const int column = laneNumber() % kRowPacks * kPack;
  for (int row = laneNumber() / kRowPacks; row < targets; row += kWarpSize / kRowPacks)
    storePack(&memory.sums[row][column], Pack<float>{});

  const Fragment *fragments = steps.fragments + (int64_t{group} * steps.slabs + slab) *
                                                    steps.chunks * taps * kStepFragments;
  TapCells<kRounds<kDown>> cells(table.sources + firstTarget, targets);
  for (int chunk = 0; chunk < steps.chunks; ++chunk) {
    int firstIn = chunk * kDown * kTileSide + laneNumber() % kQuadLanes * kPack;
    const float *values =
        static_cast<const float *>(problem.values) + group * channels.in + firstIn;
#pragma unroll 1
    for (int tap = 0; tap < taps; ++tap, fragments += kStepFragments) {
      int pairs = memory.pairs.list(cells);
      cells = {table.ofTap(tap + 1 == taps ? 0 : tap + 1) + firstTarget, targets};
      if (pairs > 0)
        takeStep<kDown, kAcross, kIsInPacks>(memory, pairs, values,
                                             static_cast<int>(channels.allIn() * sizeof(float)),
                                             static_cast<int>(channels.in) - firstIn, fragments);
    }
  }

  warpSync();
  const int firstOut = slab * kAcross * kTileSide + column;
  const int valid = min(kPack, static_cast<int>(channels.out) - firstOut);
  const bool storesPacks = isInPacks<float>(problem.result, channels.out);
  float *result = static_cast<float *>(problem.result) + group * channels.out + firstOut;
  for (int row = laneNumber() / kRowPacks; row < targets && valid > 0;
       row += kWarpSize / kRowPacks) {
    float *to = result + (firstTarget + row) * channels.allOut();
    if (storesPacks)
      storePack(to, loadPack<kPack>(&memory.sums[row][column]));
    else
      for (int k = 0; k < valid; ++k)
        to[k] = memory.sums[row][column + k];
  }
}

/// The order of the terms and of the results of `mma` is free. So a lane's adjacent channels stand
/// for those that it expects of the lane. Beyond the weights there are zeros.
Steps arrangeWeights(Stream &stream, const ConvolveProblem &problem, int down, int across) {
  const Channels channels = problem.channels;
  const WeightView weights = problem.weights;
  const int taps = static_cast<int>(problem.table.taps);
  const int slabs = static_cast<int>(ceilDiv(channels.out, across * kTileSide));
  const int chunks = static_cast<int>(ceilDiv(channels.in, down * kTileSide));
  int64_t count = channels.groups * slabs * chunks * taps * 2 * down * across;
  auto *fragments = stream.scratch<Fragment>(count);
  Loops::forEach(stream, count * 2 * kWarpSize, [=] __device__(int64_t rest) {
    int member = takeDigit(rest, kQuadLanes), quad = takeDigit(rest, kQuads);
    int half = takeDigit(rest, 2);
    double2 &both = fragments[rest].halves[half][quad * kQuadLanes + member];
    int tile = takeDigit(rest, across), product = takeDigit(rest, 2 * down);
    int tap = takeDigit(rest, taps), chunk = takeDigit(rest, chunks), slab = takeDigit(rest, slabs);
    int in = (chunk * down + product / 2) * kTileSide + member * kPack + product % 2 * 2 + half;
    auto at = [&](int out) {
      return in < channels.in && out < channels.out ? *weights.at<float>(tap, rest, in, out) : 0;
    };
    int out = slab * across * kTileSide + (quad * across + tile) * 2;
    both = {at(out), at(out + 1)};
  });
  return {fragments, slabs, chunks};
}

template <int kDown, int kAcross, bool kIsInPacks>
void launchSlabs(Stream &stream, const ConvolveProblem &problem) {
  if constexpr (kAcross > 1)
    if (problem.channels.out <= kTileSide)
      return launchSlabs<kDown, 1, kIsInPacks>(stream, problem);
  Steps steps = arrangeWeights(stream, problem, kDown, kAcross);
  int64_t targets = problem.table.targetCount, slabs = problem.channels.groups * steps.slabs;
  // The warps get as many targets as leave the last wave of blocks full. No sum depends on this.
  constexpr int64_t kFewestTargets = 16;
  int64_t wave = int64_t{of(stream).multiprocessors()} * kResidentBlocks<kDown>;
  int64_t waves = ceilDiv(ceilDiv(targets, kWarps * kMostTargets<kDown>) * slabs, wave);
  int warpTargets = std::max(ceilDiv(targets, waves * wave / slabs * kWarps), kFewestTargets);
  launch(stream, convolveSlabs<kDown, kAcross, kIsInPacks>,
         blocks(ceilDiv(targets, kWarps * warpTargets) * slabs, kWarps * kWarpSize,
                kWarps * sizeof(WarpMemory<kDown, kAcross>)),
         problem, steps, warpTargets);
}

} // namespace

/// Each step is one addition to a sum of `f32`, so the steps must fit a run.
bool suitsDoubles(DType dtype, int64_t taps, const Channels &channels) {
  constexpr int64_t kMostChannels = 1 << 28;
  return dtype == DType::F32 && taps * ceilDiv(channels.in, kTileSide) <= kLongestRun &&
         std::max(channels.allIn(), channels.allOut()) <= kMostChannels && hasFastDoubles();
}

void convolveInDoubles(Stream &stream, const ConvolveProblem &problem) {
  if (!hasRowsOfPacks(problem.values, problem.channels.in))
    launchSlabs<1, 2, false>(stream, problem);
  else if (problem.channels.in <= kTileSide)
    launchSlabs<1, 2, true>(stream, problem);
  else if (problem.channels.in % (4 * kTileSide) == 0)
    launchSlabs<4, 2, true>(stream, problem);
  else
    launchSlabs<2, 2, true>(stream, problem);
}

} // namespace sparse_mlir::kernels::cuda
