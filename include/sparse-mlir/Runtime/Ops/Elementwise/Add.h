#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

/// `x + y`, with broadcasting, into new memory.
Ref<Tensor> add(Context &context, const Tensor &x, const Tensor &y);

} // namespace sparse_mlir::runtime
