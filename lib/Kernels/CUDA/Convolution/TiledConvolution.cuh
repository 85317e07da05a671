// The convolutions for which `isTiled` holds: matrix products whose rows are gathered straight into
// shared memory, while the rows before them are multiplied.
#pragma once

#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/CUDA/Core/WarpProduct.cuh"
#include "Kernels/Common/Convolution/Convolution.h"

namespace sparse_mlir::kernels::cuda {

struct ConvolutionTiles {
  static bool needsSortedTable(DType dtype, int64_t taps, const Channels &channels,
                               bool allowsTf32);
  static void convolve(Stream &stream, DType dtype, const ConvolveProblem &problem);
  static void correlate(Stream &stream, DType dtype, const CorrelateProblem &problem);
};

/// Whether the two functions below take a layer. They would multiply a narrower one mostly by
/// padding, and their sums are a single run.
inline bool suitsWarpgroups(DType dtype, int64_t taps, const Channels &channels) {
  return isHalf(dtype) && std::min(channels.in, channels.out) > 32 &&
         taps * channels.in <= 2 * kRunDepth<Half>;
}
void convolveHalves(Stream &stream, DType dtype, const ConvolveProblem &problem);
void correlateHalves(Stream &stream, DType dtype, const CorrelateProblem &problem);

constexpr int kTileWarps = 4;
constexpr int kTileThreads = kTileWarps * kWarpSize;

/// In shared memory: the targets that have a neighbour at one tap, and those neighbours.
struct PairList {
  static constexpr int kCapacity = 2048;

  int32_t sources[kCapacity];
  /// Counted from the first that was looked at.
  int16_t targets[kCapacity];
  int pairsOfWarps[kTileWarps];
};

/// Lists the pairs of `count` targets in their order, and gives their number to the whole block.
__device__ __forceinline__ int listPairs(const int32_t *sources, int count, PairList &list) {
  constexpr int kRounds = PairList::kCapacity / kTileThreads;
  int warp = threadIdx.x / kWarpSize;
  int lane = threadIdx.x % kWarpSize;
  int first = warp * kRounds * kWarpSize + lane;
  int32_t found[kRounds];
  int pairs = 0;
#pragma unroll
  for (int round = 0; round < kRounds; ++round) {
    int target = first + round * kWarpSize;
    found[round] = target < count ? __ldg(sources + target) : NeighbourTable::kAbsent;
    pairs += found[round] >= 0 ? 1 : 0;
  }
  pairs = warpSum(pairs);
  if (lane == 0)
    list.pairsOfWarps[warp] = pairs;
  __syncthreads();

  int next = 0;
  int total = 0;
  for (int other = 0; other < kTileWarps; ++other) {
    next = other == warp ? total : next;
    total += list.pairsOfWarps[other];
  }
#pragma unroll
  for (int round = 0; round < kRounds; ++round) {
    LaneMask present = warpBallot(found[round] >= 0);
    if (int place = next + countLanes(present & lanesBelow(lane)); found[round] >= 0) {
      list.sources[place] = found[round];
      list.targets[place] = static_cast<int16_t>(first + round * kWarpSize);
    }
    next += countLanes(present);
  }
  __syncthreads();
  return total;
}

template <class Shared, class... Parameters>
void launchTiles(Stream &stream, void (*kernel)(Parameters...), int64_t count,
                 std::type_identity_t<Parameters>... arguments) {
  launch(stream, kernel, blocks(count, kTileThreads, sizeof(Shared)), arguments...);
}

} // namespace sparse_mlir::kernels::cuda
