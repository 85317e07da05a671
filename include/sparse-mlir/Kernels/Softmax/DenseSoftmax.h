// Softmax along an axis of a dense tensor, and the loss that is built on it.
#pragma once

#include "sparse-mlir/Kernels/Reduction/Reduce.h"

namespace sparse_mlir::kernels {

struct CrossEntropyProblem {
  /// `[rows, classes]`.
  Array logits;
  /// `[rows]`, `i32` or `i64`. One outside `[0, classes)` is reported to `check`.
  Array labels;
  int64_t rows;
  int64_t classes;
  Check check;
};

/// No operand is empty. A result may be the memory of an operand of its own shape.
struct DenseSoftmaxKernels : KernelFamily {
  static constexpr const char *kName = "dense softmax";

  /// A slice along the axis that holds only -Inf gives 0, or with `log` -Inf.
  virtual void softmax(Stream &stream, Array x, AxisShape shape, bool log, Array result) const = 0;
  virtual void softmaxGrad(Stream &stream, Array out, Array dout, AxisShape shape, bool log,
                           Array result) const = 0;
  /// `loss` and `dloss` are one element.
  virtual void crossEntropy(Stream &stream, const CrossEntropyProblem &problem,
                            Array loss) const = 0;
  virtual void crossEntropyGrad(Stream &stream, const CrossEntropyProblem &problem, Array dloss,
                                Array result) const = 0;
};

} // namespace sparse_mlir::kernels
