#pragma once

#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

namespace sparse_mlir::compiler {

/// The values that an effect or a result depends on: those that `eraseDeadCode` would leave.
DenseSet<Value> findLiveValues(func::FuncOp function);

} // namespace sparse_mlir::compiler
