// Each makes `function`, a copy in `plan` of what `op` differentiates, take the operands of `op`
// and give its results.
#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler {

/// For `grad` and `vjp`.
mlir::LogicalResult appendBackwardPass(mlir::func::FuncOp function, mlir::Operation *op,
                                       mlir::SymbolTable &symbols);
/// For `jvp`.
mlir::LogicalResult addTangents(mlir::func::FuncOp function, mlir::Operation *op,
                                mlir::SymbolTable &symbols);
/// For `jacobian`. `finish` splits a function that the two above have made, and expands the
/// derivatives that they have left in it.
mlir::LogicalResult
appendJacobian(mlir::func::FuncOp function, mlir::Operation *op, mlir::SymbolTable &symbols,
               llvm::function_ref<mlir::LogicalResult(mlir::func::FuncOp)> finish);

/// Replaces the ops that only steer derivatives, such as `stop_gradient`, by their values.
void eraseGradientMarks(mlir::Operation *root);

} // namespace sparse_mlir::compiler
