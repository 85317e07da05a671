// Load balancing over *segments*, which are the rows of a pattern or the groups of a grouping. It
// is a merge-path decomposition (Merrill and Garland, 2016) that cuts only long segments. Their
// *chunks* give partial results, which are combined in a fixed order.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::kernels {

/// Where a tile begins.
struct alignas(16) Cut {
  int64_t segment;
  int64_t entry;
};

/// A unit of work: consecutive entries, made of at most one chunk and then whole segments.
struct Tile {
  int64_t firstEntry;
  int64_t endEntry;
  int64_t firstSegment;
  /// It is always above `firstSegment`. Segment `s` ends at `min(offsets[s + 1], endEntry)`.
  int64_t endSegment;
  /// Whether the tile holds only a chunk of its first segment. The chunk's partial result goes to
  /// the slot with the tile's number. A segment's last chunk may be empty.
  bool startsWithChunk;
};

/// Divides segments among tiles, by their offsets alone. Each entry and each segment counts as one
/// step of work. A tile has `tileSize` steps on average, and always fewer than twice that. A
/// segment of fewer than `tileSize` entries is never cut. A longer one may be, at multiples of
/// `tileSize` from its start; its chunks are then at the starts of consecutive tiles.
struct ScheduleView {
  /// `[segmentCount + 1]`.
  Array offsets;
  int64_t segmentCount;
  int64_t entryCount;
  int64_t tileSize;
  int64_t tileCount;
  /// `[tileCount + 1]`.
  Cut *cuts;

  SPARSE_INLINE Tile tile(int64_t index) const {
    Cut first = cuts[index];
    Cut end = cuts[index + 1];
    bool goesOn = end.segment == first.segment;
    return {first.entry, end.entry, first.segment, end.segment + (goesOn ? 1 : 0),
            goesOn || continuesSegment(index)};
  }

  /// Whether the tile begins with a chunk that is not its segment's first.
  SPARSE_INLINE bool continuesSegment(int64_t index) const {
    return index > 0 && cuts[index - 1].segment == cuts[index].segment;
  }

  /// If the tile holds the first chunk of a segment, how many chunks that has; or else 0.
  SPARSE_INLINE int64_t chunksFrom(int64_t index) const {
    int64_t segment = cuts[index].segment;
    if (cuts[index + 1].segment != segment || continuesSegment(index))
      return 0;
    return lastTileOf(segment) - index + 1;
  }

  /// The tile with the last chunk of a segment that is cut.
  SPARSE_INLINE int64_t lastTileOf(int64_t segment) const {
    return (offset(segment + 1) + segment) / tileSize;
  }

  SPARSE_INLINE int64_t offset(int64_t segment) const { return IndexArray{offsets}[segment]; }

  /// What `cuts[index]` must hold.
  SPARSE_INLINE Cut findCut(int64_t index) const {
    if (index == tileCount)
      return {segmentCount, entryCount};
    int64_t step = index * tileSize;
    auto isReached = [&](int64_t next) { return offset(next) + next <= step; };
    int64_t segment = partitionPoint(1, segmentCount, isReached) - 1;
    int64_t first = offset(segment);
    return {segment, first + (step - segment - first) / tileSize * tileSize};
  }
};

struct ScheduleKernels : KernelFamily {
  static constexpr const char *kName = "schedule";

  /// Fills `schedule.cuts`.
  virtual void findCuts(Stream &stream, const ScheduleView &schedule) const = 0;
};

} // namespace sparse_mlir::kernels
