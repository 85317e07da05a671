// Which product each element of a `max` or `min` sparse product comes from.
#pragma once

#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels {

/// For each element of the result, the element of each operand that makes it: that of the first
/// NaN, or else the first best. In an empty row it is the number of that operand's elements.
struct Winners {
  IndexArray ofValues;
  IndexArray ofDense;
  /// For each member of the result's batch, that of the dense operand before it was stretched.
  const int64_t *denseMembers;
  int64_t denseElements;
};

struct WinnerKernels : KernelFamily {
  static constexpr const char *kName = "winners";

  /// Does not write the problem's result.
  virtual void find(Stream &stream, const SpmmProblem &problem, const Winners &winners) const = 0;
};

} // namespace sparse_mlir::kernels
