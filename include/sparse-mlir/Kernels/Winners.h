// Which product each element of a `max` or `min` sparse product comes from.
#pragma once

#include "sparse-mlir/Kernels/Spmm.h"

namespace sparse_mlir::kernels {

struct WinnerKernels : KernelFamily {
  static constexpr const char *kName = "winners";

  /// For each element of the result, which is not itself written, the element of each operand that
  /// makes it: that of the first NaN, or else the first best. In an empty row it is the number of
  /// that operand's elements.
  virtual void find(Stream &stream, const SpmmProblem &problem, Array ofValues,
                    Array ofDense) const = 0;
};

} // namespace sparse_mlir::kernels
