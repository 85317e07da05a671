// The GPU form of a generated kernel on edges.
//
// A thread has four features of one head, and walks a tile of edges alone, with its sums in
// registers. A *team* of adjacent threads, at most a warp, has a *slab* of a head's features, and
// adds across them by shuffles. The kernel's parameters are the words of a `TeamGrid`, and then of
// a `TeamPort` for each port.
#pragma once

#include <cstdint>

namespace sparse_mlir::kernels {

constexpr int64_t kThreadFeatures = 4;
constexpr int64_t kLargestTeam = 32;
constexpr int kTeamBlockSize = 128;
/// Positions and rows are counted in 32 bits, and a walk may look past the last edge.
constexpr int64_t kMostTeamRows = INT32_MAX - 4096;

struct TeamGrid {
  int64_t tiles, tileSize, edges, heads, features;
  /// Of a head.
  int64_t slabs;
  /// A team has `1 << teamShift` threads.
  int64_t teamShift;
  /// Whether a thread's features can be adjacent in every port, and move as one aligned vector.
  int64_t isPacked;
  /// Those of the schedule, if an output is by segment.
  int64_t cuts;
};

/// What becomes of the terms of a sum that is not by segment. The host adds up what is left.
enum class TeamSum : uint8_t {
  /// Each is written, to `[edges, heads, features]`.
  None,
  /// Into `[edges, heads, slabs]`.
  OverSlab,
  /// Into `[tiles, heads, features]`.
  OverTile,
};

/// A stride is 0 where an input is stretched.
struct TeamPort {
  int64_t data, rowBytes, headBytes, featureBytes;
  /// The row for each position, and the size of such an index; or else 0.
  int64_t rows, indexBytes;
  /// Of an output by segment: what it starts from, or 0; and a row for the chunk of each tile.
  int64_t base, chunks;
  /// A `TeamSum`.
  int64_t sum;
};

} // namespace sparse_mlir::kernels
