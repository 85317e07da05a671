#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"
#include "sparse-mlir/Support/Window.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

namespace sparse_mlir::compiler::sparse {
class Composer;
} // namespace sparse_mlir::compiler::sparse

#include "sparse-mlir/Dialect/Sparse/IR/Interfaces.h.inc"
#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h.inc"

namespace sparse_mlir::compiler::sparse {

#include "sparse-mlir/Dialect/Sparse/IR/Families.h.inc"

inline bool isDerivative(Operation *op) { return isa<GradOp, VjpOp>(op); }

/// Each fails on attributes that make no sense.
Window windowOf(ConvOp op);
Window windowOf(MaxPoolOp op);

/// How many dimensions of the operand of `diagonal`, `prune` or `top_k` tell its entries apart: the
/// sparse ones, or of a tensor all but the result's dense ones.
int entryRankOf(Operation *op);
/// Fails unless it is one of those.
int rankedAxisOf(TopKOp op);

} // namespace sparse_mlir::compiler::sparse
