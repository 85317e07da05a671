// Groups of rows that store the same columns. If a graph's nodes are numbered at random, a product
// that goes cluster by cluster finds most of what it gathers in the cache.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels {

/// For square patterns with entries, offsets and 32-bit indices.
struct ClusterKernels : KernelFamily {
  static constexpr const char *kName = "clusters";

  /// Names each row's cluster by one of the rows.
  virtual void label(Stream &stream, const PatternView &pattern, int32_t *labels) const = 0;
  /// Estimates the share of entries that are near the diagonal, with rows and columns in `order`,
  /// or as they are if that is null. Waits for the device.
  virtual double shareNearDiagonal(Stream &stream, const PatternView &pattern,
                                   Array order) const = 0;
};

} // namespace sparse_mlir::kernels
