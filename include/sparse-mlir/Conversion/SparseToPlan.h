#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler {

/// Brings a function into the form that the passes on `plan` take: decomposed and split, without
/// static sizes or counts of references. Only `grad` and `vjp` are left of `sparse`, as calls are.
mlir::LogicalResult convertToPlan(mlir::func::FuncOp function);
/// Splits the ops of `sparse` that a pass has added to such a function. They cannot fail, so they
/// get no checks.
mlir::LogicalResult splitAgain(mlir::func::FuncOp function);

void attachSplitRules(mlir::MLIRContext &context);

} // namespace sparse_mlir::compiler
