// LU with partial pivoting, for any matrix.
#pragma once

#include "sparse-mlir/Kernels/Direct.h"

namespace sparse_mlir::kernels::cpu {

/// What can be known before the pivots are: an order that limits fill, and its elimination tree.
struct PivotedOrder {
  explicit PivotedOrder(const HostPattern &pattern);

  std::vector<int32_t> permutation, parents;
};

/// Null if the matrix is singular.
std::unique_ptr<Factors> factorWithPivoting(const PivotedOrder &order, const HostPattern &pattern,
                                            const HostValues &values);

} // namespace sparse_mlir::kernels::cpu
