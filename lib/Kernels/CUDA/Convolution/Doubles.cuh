// Convolutions of `f32` on the `f64` tensor cores, which lose no bit. Each warp works alone. It
// lists its targets that have a neighbour at one tap, and multiplies only those pairs, so the table
// needs no sorting.
#pragma once

#include "Kernels/CUDA/Core/Loads.cuh"
#include "Kernels/CUDA/Matmul/FastDoubles.cuh"
#include "TiledConvolution.cuh"

namespace sparse_mlir::kernels::cuda {

/// Whether the two functions below take this layer, on this GPU.
bool suitsDoubles(DType dtype, int64_t taps, const Channels &channels);
void convolveInDoubles(Stream &stream, const ConvolveProblem &problem);
void correlateInDoubles(Stream &stream, const CorrelateProblem &problem);

/// `mma` sees a warp as eight *quads* of four lanes.
constexpr int kQuadLanes = 4, kQuads = kWarpSize / kQuadLanes;

/// The cells of one tap for up to `kRounds * kWarpSize` targets, spread over a warp.
template <int kRounds>
struct TapCells {
  __device__ __forceinline__ TapCells(const int32_t *first, int count) {
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      int target = round * kWarpSize + laneNumber();
      sources[round] = target < count ? __ldg(first + target) : NeighbourTable::kAbsent;
    }
  }

  int32_t sources[kRounds];
};

/// In shared memory: the targets of some cells that have a neighbour, and those neighbours.
template <int kRounds>
struct WarpPairs {
  /// Gives the number of pairs. It is a barrier for the warp, before and after.
  __device__ __forceinline__ int list(const TapCells<kRounds> &cells) {
    warpSync();
    int count = 0;
#pragma unroll
    for (int round = 0; round < kRounds; ++round) {
      int32_t source = cells.sources[round];
      LaneMask present = warpBallot(source >= 0);
      if (int place = count + countLanes(present & lanesBelow(laneNumber())); source >= 0) {
        sources[place] = source;
        targets[place] = static_cast<uint16_t>(round * kWarpSize + laneNumber());
      }
      count += countLanes(present);
    }
    warpSync();
    return count;
  }

  int32_t sources[kRounds * kWarpSize];
  /// Counted from the first cell.
  uint16_t targets[kRounds * kWarpSize];
};

/// Some channels of a row, of which the first `valid` exist and the others are 0. `kIsInPacks`
/// says that they are aligned, and exist all or not at all.
template <int kRun, bool kIsInPacks>
__device__ __forceinline__ Pack<float, kRun> loadChannels(const float *from, int valid) {
  Pack<float, kRun> pack = {};
  if (kIsInPacks && valid > 0)
    pack = loadPackReadOnly<kRun>(from);
#pragma unroll
  for (int lane = 0; lane < kRun; ++lane)
    if (!kIsInPacks && lane < valid)
      pack[lane] = __ldg(from + lane);
  return pack;
}

inline bool hasRowsOfPacks(const void *data, int64_t width) {
  return width % kPackWidth<float> == 0 && isAligned(data);
}

} // namespace sparse_mlir::kernels::cuda
