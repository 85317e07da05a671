// The plans that a device asks for to multiply sparse by dense.
#pragma once

#include "sparse-mlir/Kernels/Matmul/Spmm.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// Cached, and valid until the current op ends.
kernels::SpmmWork workFor(Context &context, const Pattern &pattern,
                          const kernels::SpmmNeeds &needs);

} // namespace sparse_mlir::runtime
