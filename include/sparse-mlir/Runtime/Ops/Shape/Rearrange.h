// Work on dense tensors that other ops build on.
#pragma once

#include "sparse-mlir/Kernels/Reduction/Reduce.h"
#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

/// Shares `x`'s memory if nothing stretches. Fails with both shapes if `x` does not broadcast.
Ref<Tensor> broadcastTo(Context &context, const Tensor &x, const Shape &shape);

/// For the attribute `reduce`: "sum", "max" or "min".
kernels::Reduction reductionNamed(std::string_view name);

/// Reduces along the dimensions in which `shape` broadcasts to `x`'s. Shares `x`'s memory if there
/// is nothing to reduce.
Ref<Tensor> reduceTo(Context &context, const Tensor &x, const Shape &shape,
                     kernels::Reduction reduction = kernels::Reduction::Sum);

/// With broadcasting, into new memory.
Ref<Tensor> add(Context &context, const Tensor &x, const Tensor &y);

/// Dimension `i` of the result is dimension `permutation[i]` of `x`. Shares `x`'s memory if only
/// dimensions of size 1 move.
Ref<Tensor> transpose(Context &context, const Tensor &x, std::span<const int64_t> permutation);

} // namespace sparse_mlir::runtime
