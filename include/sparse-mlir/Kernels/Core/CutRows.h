// A list of the long rows that a schedule cuts into chunks. A GPU combines their partial results in
// a launch of its own, which it can skip if the list is empty, as it is for most patterns.
#pragma once

#include "sparse-mlir/Kernels/Core/Schedule.h"

namespace sparse_mlir::kernels {

struct CutRow {
  int64_t row;
  int64_t length;
  /// The row's chunks are at the start of this tile and of the following ones.
  int64_t firstTile;
  int64_t chunkCount;
};

struct CutRowCounts {
  int64_t rows;
  int64_t mostChunks;
};

/// In no fixed order.
struct CutRows {
  const CutRow *rows = nullptr;
  int64_t count = 0;
  int64_t mostChunks = 0;
  /// If the host has not waited for the two numbers above, they are only upper bounds, and this
  /// points to the true ones on the device.
  const CutRowCounts *unread = nullptr;
};

struct CutRowKernels : KernelFamily {
  static constexpr const char *kName = "cut rows";

  /// Writes the list into `room`, which has space for one row for every two tiles.
  virtual void list(Stream &stream, const ScheduleView &schedule, CutRow *room,
                    CutRowCounts *counts) const = 0;
};

} // namespace sparse_mlir::kernels
