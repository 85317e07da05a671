// CUDA's notes (see `ProductNotes`). Finding the terms of a tile takes binary searches. If memory
// allows, their outcome is recorded once, in two bytes for each lane of each step, and replayed.
#pragma once

#include "ProductTile.cuh"

namespace sparse_mlir::kernels::cuda {

/// A `Term` without its entries, which follow from its run.
struct Note {
  static constexpr unsigned kStartsRun = 1U << 15;

  __device__ static uint16_t bitsOf(const Term<int32_t> &term) {
    return term.slot | term.turn << kSlotBits | (term.startsRun ? kStartsRun : 0);
  }
  __device__ int slot() const { return bits % kLargestTile; }
  __device__ int turn() const { return bits % kStartsRun / kLargestTile; }
  __device__ bool startsRun() const { return (bits & kStartsRun) != 0; }

  /// Only the low 16 count.
  uint32_t bits;
};

/// A lane's notes for some steps in a row.
constexpr int kLineSteps = 4;
struct alignas(8) NoteLine {
  __device__ Note operator[](int step) const { return {pairs[step / 2] >> step % 2 * 16}; }
  __device__ void set(int step, uint16_t bits) { reinterpret_cast<uint16_t *>(pairs)[step] = bits; }

  /// Kept as whole words, because taking one apart would wait for its load.
  uint32_t pairs[kLineSteps / 2];
};

struct alignas(8) NotedRun {
  uint32_t lhsEntry;
  /// A term's entry in `rhs`, less its place among the lanes of all the tile's steps.
  uint32_t rhsShift;
};

/// The notes begin with a header for each job. Shared jobs come first, and then the slowest, so
/// that no long job starts last.
struct alignas(16) TileHeader {
  __device__ Packing packing() const { return isLone ? Packing::Lone : Packing::Tight; }
  __device__ Job job() const { return {tile, isShared != 0}; }

  /// In bytes from the first header.
  int64_t start;
  /// A multiple of `kLineSteps`.
  uint32_t steps;
  uint32_t tile : 30;
  uint32_t isShared : 1;
  uint32_t isLone : 1;
};

/// The lines of a tile, a lane's `kWarpSize` apart, and then its runs.
struct TileNotes : TileHeader {
  __device__ TileNotes(TileHeader *headers, const TileHeader &header)
      : TileHeader(header),
        lines(reinterpret_cast<NoteLine *>(reinterpret_cast<std::byte *>(headers) + start)),
        runs(reinterpret_cast<NotedRun *>(lines + steps / kLineSteps * kWarpSize)) {}

  /// This lane's line that holds `step`.
  __device__ NoteLine &lineOf(uint32_t step) const {
    return lines[step / kLineSteps * kWarpSize + laneNumber()];
  }

  NoteLine *lines;
  NotedRun *runs;
};

/// For patterns with 32-bit indices. Waits for the device.
ProductNotes takeTileNotes(Stream &stream, const ProductPatterns &patterns,
                           SpgemmKernels::NotesRoom room);

} // namespace sparse_mlir::kernels::cuda
