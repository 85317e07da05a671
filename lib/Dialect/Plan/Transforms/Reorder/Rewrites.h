// The rewrites of `--sparse-reorder`. Each replaces the result of `op`, or leaves it alone.
#pragma once

#include "Edges.h"

namespace sparse_mlir::compiler::plan {

/// Multiplies the rows of tables, and gathers afterwards.
void multiplyBeforeGathers(Edges &edges, GemmOp op);
void multiplyBeforeGathers(Edges &edges, GroupedGemmOp op);

/// Applies a `reshape` or a `read_range` of features to the tables and the stored tensors that its
/// operand is computed from.
void rearrangeBeforeGathers(Edges &edges, Operation *op);

/// Applies an elementwise op or a `broadcast` ahead of the `join` or `reshape` that it reads.
void mapBeforeRearranging(Edges &edges, Operation *op);

/// Reduces over edges ahead of the `join` or `reshape` that `op` reads.
void reduceBeforeRearranging(Edges &edges, Operation *op);

/// Sums over edges, and multiplies afterwards.
void sumBeforeMultiplying(Edges &edges, Operation *op);

} // namespace sparse_mlir::compiler::plan
