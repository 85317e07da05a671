// The chunks that a schedule cuts long segments into, for a device that finishes those segments
// in a launch of their own. Most patterns have none, and are spared that launch.
#pragma once

#include "sparse-mlir/Kernels/Schedule.h"

namespace sparse_mlir::kernels {

struct alignas(16) Chunk {
  int64_t segment;
  int64_t firstEntry;
  /// The tile that this chunk begins, and those of its segment's first and last chunk.
  int32_t tile, firstTile, lastTile;
  int32_t length;
};

/// In no fixed order.
struct ChunkList {
  const Chunk *chunks = nullptr;
  int64_t count = 0;
};

struct ChunkKernels : KernelFamily {
  static constexpr const char *kName = "chunks";

  /// Returns their number. `chunks` has room for one in each tile.
  virtual int64_t list(Stream &stream, const ScheduleView &schedule, Chunk *chunks) const = 0;
};

} // namespace sparse_mlir::kernels
