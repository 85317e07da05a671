#pragma once

#include "sparse-mlir/Kernels/Softmax/RowWindows.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// `offsets` bound the rows of `pattern`, with or without the empty ones. Cached, and valid until
/// the current op ends.
kernels::RowWindows windowsOf(Context &context, const Pattern &pattern, const Tensor &offsets,
                              int64_t windowSize);

} // namespace sparse_mlir::runtime
