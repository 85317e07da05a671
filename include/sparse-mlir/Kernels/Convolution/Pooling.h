// The largest of each site's neighbours, for values `[sites, channels]`.
#pragma once

#include "sparse-mlir/Kernels/Convolution/Neighbours.h"

namespace sparse_mlir::kernels {

struct PoolProblem {
  /// Without an order.
  NeighbourTable table;
  int64_t channels;
  const void *values;
  /// For each element of the pooled values, the site that it comes from.
  int32_t *winners;
  void *result;
};

struct PoolingKernels : KernelFamily {
  static constexpr const char *kName = "pooling";

  /// Fills the result, and the winners unless they are null. No neighbours give 0.
  virtual void findMaxima(Stream &stream, DType dtype, const PoolProblem &problem) const = 0;
  /// Adds up the neighbours that won at the target or, if the table `isReversed`, at which the
  /// target won.
  virtual void route(Stream &stream, DType dtype, const PoolProblem &problem,
                     bool isReversed) const = 0;
};

} // namespace sparse_mlir::kernels
