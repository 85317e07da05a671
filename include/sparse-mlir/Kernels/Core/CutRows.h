// The rows that a schedule cuts into chunks, for a device that finishes them in a launch of its
// own. Most patterns have none, and are spared that launch.
#pragma once

#include "sparse-mlir/Kernels/Core/Schedule.h"

namespace sparse_mlir::kernels {

struct CutRow {
  int64_t row;
  int64_t length;
  /// Its chunks begin this tile and the next ones.
  int64_t firstTile;
  int64_t chunkCount;
};

/// In no fixed order.
struct CutRows {
  const CutRow *rows = nullptr;
  int64_t count = 0;
  int64_t mostChunks = 0;
};

struct CutRowKernels : KernelFamily {
  static constexpr const char *kName = "cut rows";

  /// `room` holds one row for every two tiles.
  virtual CutRows list(Stream &stream, const ScheduleView &schedule, CutRow *room) const = 0;
};

} // namespace sparse_mlir::kernels
