// Softmax over the stored entries of each row, and its gradient.
#pragma once

#include "sparse-mlir/Kernels/Core/Schedule.h"
#include "sparse-mlir/Kernels/Softmax/RowWindows.h"

namespace sparse_mlir::kernels {

/// All arrays are `[entries, width]`, of one float type, and not empty. The result may be the
/// memory of an operand.
struct RowSoftmax {
  /// The CPU is given a schedule, and any other device is given windows.
  ScheduleView schedule;
  RowWindows windows;
  /// The operand of the softmax, or for the gradient its result.
  Array values;
  /// The incoming gradient; null for the softmax itself.
  Array gradient;
  Array result;
  int64_t width;
  bool isLog;
  /// False if no row can be long enough to be cut.
  bool mayHaveChunks;
};

struct RowSoftmaxKernels : KernelFamily {
  static constexpr const char *kName = "row softmax";

  /// The size of the tiles or windows.
  virtual int64_t tileSize(DType dtype, int64_t width) const = 0;
  virtual void run(Stream &stream, const RowSoftmax &problem) const = 0;
};

} // namespace sparse_mlir::kernels
