// The argmax of an SpMM that reduces by `max` or `min`, which its gradient needs.
#pragma once

#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels {

/// For each element of the result, the flat index of the element of each operand that produced it:
/// the first product that is NaN, or else the first best one. An empty row gets the operand's
/// element count.
struct Winners {
  IndexArray ofValues;
  IndexArray ofDense;
  /// For each member of the result's batch, the member of the dense operand before broadcasting.
  const int64_t *denseMembers;
  int64_t denseElements;
};

struct WinnerKernels : KernelFamily {
  static constexpr const char *kName = "winners";

  /// Does not write the problem's result.
  virtual void find(Stream &stream, const SpmmProblem &problem, const Winners &winners) const = 0;
};

} // namespace sparse_mlir::kernels
