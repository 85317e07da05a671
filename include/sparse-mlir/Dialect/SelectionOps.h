#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/SelectionOps.h.inc"

namespace sparse_mlir::compiler {

/// How many dimensions of the operand of `diagonal`, `prune` or `top_k` tell its entries apart: the
/// sparse ones, or of a tensor all but the result's dense ones.
int entryRankOf(Operation *op);
/// Fails unless it is one of those.
int rankedAxisOf(TopKOp op);

} // namespace sparse_mlir::compiler
