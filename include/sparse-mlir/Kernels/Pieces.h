// A work list for a device that gives each row a few lanes of its own. Lanes that run together wait
// for the longest of their rows, so the list puts rows of like length side by side.
#pragma once

#include "sparse-mlir/Kernels/Schedule.h"

namespace sparse_mlir::kernels {

/// A whole row, or one of the chunks that a schedule cuts a long row into.
struct alignas(16) Piece {
  enum Kind : uint8_t { Unused, Row, Chunk };

  uint64_t firstEntry : 48;
  uint64_t length : 16;
  /// The number of the row, or of the chunk's tile.
  uint64_t owner : 62;
  uint64_t kind : 2;
};

struct PieceList {
  const Piece *pieces;
  int64_t count;
  /// The first chunks of all long rows are among this many leading pieces.
  int64_t leadingCount;
};

/// A schedule has `tileCount + segmentCount` candidates for pieces: one for each tile, unused
/// unless that starts with a chunk, then one for each row, unused if that is cut.
struct PieceKernels : KernelFamily {
  static constexpr const char *kName = "pieces";
  /// Class 0 is first chunks and the last is unused candidates. Between them lengths fall.
  static constexpr int kClassCount = 16;

  virtual void classify(Stream &stream, const ScheduleView &schedule, int32_t *classes) const = 0;
  /// Writes the first `count` candidates of `order`, which is null for 0, 1, 2, ...
  virtual void list(Stream &stream, const ScheduleView &schedule, Array order, int64_t count,
                    Piece *pieces) const = 0;
};

} // namespace sparse_mlir::kernels
