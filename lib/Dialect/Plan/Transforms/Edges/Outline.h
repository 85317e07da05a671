#pragma once

#include "EdgeValues.h"

namespace sparse_mlir::compiler::plan {

/// Roots that one pass over the edges gives.
struct EdgeKernel {
  /// In the order of their block.
  SmallVector<Operation *> roots;
  EdgeExpression expression;
};

/// For each `Gather` and `Segment` step, the grouping that has each edge's row.
using EdgePlans = DenseMap<Operation *, Value>;

/// Puts an `edge_map` in the place of the roots, which must be adjacent. The compiler does not know
/// all sizes, so a branch beside it has the ops as they were, for operands that turn out not to
/// fit. It erases nothing.
void outline(const EdgeKernel &kernel, EdgeValues &values, const EdgePlans &plans);

} // namespace sparse_mlir::compiler::plan
