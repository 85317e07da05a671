// Softmax over the stored entries of each row, and its gradient.
#pragma once

#include "sparse-mlir/Kernels/Chunks.h"

namespace sparse_mlir::kernels {

/// All arrays are `[entries, width]`, of one float type, and not empty. The result may be the
/// memory of an operand.
struct RowSoftmax {
  ScheduleView schedule;
  /// The operand of the softmax, or for the gradient its result.
  Array values;
  /// The incoming gradient; null for the softmax itself.
  Array gradient;
  Array result;
  int64_t width;
  bool isLog;
  /// False if no row can be long enough to be cut.
  bool mayHaveChunks;
  /// Not listed on the host.
  ChunkList chunks;
};

struct RowSoftmaxKernels : KernelFamily {
  static constexpr const char *kName = "row softmax";

  /// What to schedule the rows with.
  virtual int64_t tileSize(DType dtype, int64_t width) const = 0;
  virtual void run(Stream &stream, const RowSoftmax &problem) const = 0;
};

} // namespace sparse_mlir::kernels
