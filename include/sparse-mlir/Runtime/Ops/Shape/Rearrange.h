// Broadcasting and transposing dense tensors.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

/// Shares `x`'s memory if nothing stretches. Fails with both shapes if `x` does not broadcast.
Ref<Tensor> broadcastTo(Context &context, const Tensor &x, const Shape &shape);

/// Dimension `i` of the result is dimension `permutation[i]` of `x`. Shares `x`'s memory if only
/// dimensions of size 1 move.
Ref<Tensor> transpose(Context &context, const Tensor &x, std::span<const int64_t> permutation);

} // namespace sparse_mlir::runtime
