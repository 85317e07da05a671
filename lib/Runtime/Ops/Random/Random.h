#pragma once

#include "sparse-mlir/Kernels/Random/Random.h"
#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

/// `seed` is a seed, or `[seed, first element]` for a part of a larger draw.
kernels::RandomSource randomSourceOf(Context &context, const Tensor &seed, int64_t stream);

} // namespace sparse_mlir::runtime
