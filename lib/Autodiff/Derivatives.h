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

} // namespace sparse_mlir::compiler
