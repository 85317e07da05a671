// A function and its gradients as two functions, for a caller that gets the cotangents later.
#pragma once

#include "mlir/Pass/Pass.h"

namespace sparse_mlir::compiler {

/// On a function that ends in cotangents and gradients, as one that only calls `sparse.vjp` does:
/// how many arguments and how many results come before those.
constexpr llvm::StringLiteral kHalves = "sparse.halves";
constexpr llvm::StringLiteral kBackwardSuffix = ".backward";

/// Leaves each function marked `kHalves` the work that its first results need, and makes it give a
/// tape after them. The rest becomes a function, named with `kBackwardSuffix`, from the cotangents
/// and that tape to the gradients.
std::unique_ptr<mlir::Pass> createSparseHalves();

} // namespace sparse_mlir::compiler
