#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler {

/// Brings a function into the form that the passes on `plan` take: decomposed and split, without
/// static sizes or counts of references. Only derivatives are left of `sparse`, as calls are.
mlir::LogicalResult convertToPlan(mlir::func::FuncOp function);
/// Splits the ops of `sparse` that a pass has added to such a function. They cannot fail, so they
/// get no checks.
mlir::LogicalResult splitAgain(mlir::func::FuncOp function);

/// Whether a function in `plan` cannot hold `op`. A pass of MLIR's own may have written one.
bool needsSplitting(mlir::Operation *op);

void attachSplitRules(mlir::MLIRContext &context);

} // namespace sparse_mlir::compiler
