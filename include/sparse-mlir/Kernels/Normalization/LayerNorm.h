// Normalisation of each row of a matrix, and its gradients.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

namespace sparse_mlir::kernels {

struct LayerNormProblem {
  /// `[rows, width]`, and not empty.
  Array input;
  /// `[width]`.
  Array scale;
  int64_t rows;
  int64_t width;
  double epsilon;
};

/// What the backward pass writes. `dinput` may be null, or the two arrays of sums.
struct LayerNormGradients {
  /// May be the memory of the input or of `dout`.
  Array dinput;
  /// For each *batch* of so many rows, the sums that make the gradients of the scale and the bias.
  /// Both are `[batches, width]`, in the accumulator type.
  int64_t batchRows;
  Array scaleSums;
  Array biasSums;
};

struct LayerNormKernels : KernelFamily {
  static constexpr const char *kName = "layer norm";
  /// Enough that the sums are a small part of the memory, and few enough to be added one by one.
  static constexpr int64_t kMostBatchRows = 256;

  virtual int64_t batchRows(const LayerNormProblem & /*problem*/) const { return kMostBatchRows; }
  /// `result` may be the memory of the input.
  virtual void normalize(Stream &stream, const LayerNormProblem &problem, Array bias,
                         Array result) const = 0;
  virtual void differentiate(Stream &stream, const LayerNormProblem &problem, Array dout,
                             const LayerNormGradients &gradients) const = 0;
};

} // namespace sparse_mlir::kernels
