#pragma once

#include "sparse-mlir/Kernels/Random/Random.h"
#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {

/// From the call's `stream`, and an operand that is a seed or `[seed, first element]`.
kernels::RandomSource randomSourceOf(const Call &call, int seed);

} // namespace sparse_mlir::runtime
