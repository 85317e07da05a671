// Finding the terms of a tile takes searches. Where there is room their outcome is noted down once,
// in two bytes for each lane of each step, and then only replayed.
#pragma once

#include "ProductTile.cuh"

namespace sparse_mlir::kernels::cuda {

/// A `Term` without its entries, which follow from its run.
struct Note {
  static constexpr unsigned kStartsRun = 1U << 15;

  __device__ static Note of(const Term<int32_t> &term) {
    return {static_cast<uint16_t>(term.slot | term.turn << kSlotBits |
                                  (term.startsRun ? kStartsRun : 0))};
  }
  __device__ int slot() const { return bits % kLargestTile; }
  __device__ int turn() const { return bits % kStartsRun / kLargestTile; }
  __device__ bool startsRun() const { return bits >= kStartsRun; }

  uint16_t bits;
};

/// A lane's notes for some steps in a row.
constexpr int kLineSteps = 4;
struct alignas(8) NoteLine {
  Note steps[kLineSteps];
};

struct alignas(8) NotedRun {
  uint32_t lhsEntry;
  /// A term's entry in `rhs`, less its place among the lanes of all the tile's steps.
  uint32_t rhsShift;
};

/// Notes begin with one of these for each tile.
struct alignas(16) TileHead {
  /// In bytes from the first head.
  int64_t start;
  /// A multiple of `kLineSteps`.
  uint32_t steps;
  Packing packing;
};

/// The lines of a tile, a lane's `kWarpSize` apart, and then its runs.
struct TileNotes : TileHead {
  __device__ TileNotes(TileHead *heads, const TileHead &head)
      : TileHead(head),
        lines(reinterpret_cast<NoteLine *>(reinterpret_cast<std::byte *>(heads) + start)),
        runs(reinterpret_cast<NotedRun *>(lines + steps / kLineSteps * kWarpSize)) {}

  /// This lane's line that holds `step`.
  __device__ NoteLine &lineOf(uint32_t step) const {
    return lines[step / kLineSteps * kWarpSize + laneNumber()];
  }

  NoteLine *lines;
  NotedRun *runs;
};

/// For patterns with 32-bit indices. Waits for the device.
void takeTileNotes(Stream &stream, const ProductPatterns &patterns, SpgemmKernels::NotesRoom room);

} // namespace sparse_mlir::kernels::cuda
