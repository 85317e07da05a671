#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace sparse_mlir::compiler {

/// The passes that a function goes through before it is differentiated.
struct Preparation {
  bool avoidDense, foldPatterns, fuseAttention, reorder;
};

/// Brings every function to `plan`, and expands the derivatives, innermost first.
mlir::LogicalResult differentiate(mlir::ModuleOp module, Preparation preparation);
void attachGradientRules(mlir::MLIRContext &context);

/// On a function that ends in cotangents and gradients, as one that only calls `sparse.vjp` does:
/// how many arguments and how many results come before those.
constexpr llvm::StringLiteral kHalves = "sparse.halves";
constexpr llvm::StringLiteral kBackwardSuffix = ".backward";

/// The arguments that only the backward half will have; none unless `function` is so marked.
mlir::ValueRange cotangentsOfHalves(mlir::func::FuncOp function);

/// For a caller that gets the cotangents later. Leaves each function marked `kHalves` the work that
/// its first results need, and makes it give a tape after them. The rest becomes a function, named
/// with `kBackwardSuffix`, from the cotangents and that tape to the gradients.
mlir::LogicalResult cutIntoHalves(mlir::ModuleOp module);

} // namespace sparse_mlir::compiler
