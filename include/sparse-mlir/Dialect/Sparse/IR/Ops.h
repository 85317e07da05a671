#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Axes.h"
#include "sparse-mlir/Support/Window.h"

#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"

namespace sparse_mlir::compiler::sparse {
class Composer;
/// An elementwise op may run where the graph does not ask for it if it cannot fail.
Speculation::Speculatability speculatabilityOf(Operation *op);
} // namespace sparse_mlir::compiler::sparse

#include "sparse-mlir/Dialect/Sparse/IR/Interfaces.h.inc"
#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h.inc"

namespace sparse_mlir::compiler::sparse {

#include "sparse-mlir/Dialect/Sparse/IR/Families.h.inc"

inline bool isDerivative(Operation *op) { return isa<GradOp, VjpOp, JvpOp, JacobianOp>(op); }

/// On a function: the function that gives its gradients, in place of its own.
constexpr llvm::StringLiteral kCustomVjp = "sparse.vjp";
/// On an `scf.for`: its backward pass computes most steps again, instead of keeping them.
constexpr llvm::StringLiteral kRecompute = "sparse.recompute";

/// Each fails on attributes that make no sense.
Window windowOf(ConvOp op);
Window windowOf(ConvTransposeOp op);
Window windowOf(MaxPoolOp op);
Window windowOf(AvgPoolOp op);

/// How many dimensions of the operand of `diagonal`, `prune` or `top_k` tell its entries apart: the
/// sparse ones, or of a tensor all but the result's dense ones.
int entryRankOf(Operation *op);
/// Fails unless it is one of those.
int rankedAxisOf(TopKOp op);

} // namespace sparse_mlir::compiler::sparse
