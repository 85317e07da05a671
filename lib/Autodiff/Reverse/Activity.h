#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

namespace sparse_mlir::compiler {

/// Whether a value of this type can have a cotangent.
inline bool isDifferentiable(Type type) { return isInexact(type) || isa<TapeType>(type); }

/// The values in `function` that both depend on `inputs` and bear on `outputs`, differentiably.
DenseSet<Value> findActiveValues(Operation *function, ValueRange inputs, ValueRange outputs);

} // namespace sparse_mlir::compiler
