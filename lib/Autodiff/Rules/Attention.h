#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

namespace sparse_mlir::compiler {

/// `attend_grad` has no rule. This replaces each one in `function` by ops that have rules, and that
/// store a value for each entry.
void unfuseAttentionGradients(Operation *function);
/// The results of one `attend_grad`, built in front of it from such ops.
SmallVector<Value> unfusedGradients(Operation *gradients);

} // namespace sparse_mlir::compiler
