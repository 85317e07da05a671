// Sparse pooling of values `[sites, channels]`, and its derivatives.
#pragma once

#include "sparse-mlir/Kernels/Convolution/Neighbours.h"

namespace sparse_mlir::kernels {

struct PoolProblem {
  /// Its `order` is null.
  NeighbourTable table;
  int64_t channels;
  const void *values;
  /// The argmax: for each element of the pooled values, the source that it comes from.
  int32_t *winners;
  void *result;
};

struct PoolingKernels : KernelFamily {
  static constexpr const char *kName = "pooling";

  /// Fills the result, and the winners unless they are null. A target without neighbours gets 0.
  virtual void findMaxima(Stream &stream, DType dtype, const PoolProblem &problem) const = 0;
  /// Moves values along the winners. Each target takes the value of its winner; or, if the table
  /// `isReversed`, the sum over the neighbours at which it won, which is the gradient.
  virtual void route(Stream &stream, DType dtype, const PoolProblem &problem,
                     bool isReversed) const = 0;
  /// Has no winners. A target without neighbours gets 0.
  virtual void findMeans(Stream &stream, DType dtype, const PoolProblem &problem) const = 0;
  /// The gradient of `findMeans` with the table `pooling`, of which the problem's is the reverse.
  virtual void spreadMeans(Stream &stream, DType dtype, const PoolProblem &problem,
                           const NeighbourTable &pooling) const = 0;
};

} // namespace sparse_mlir::kernels
