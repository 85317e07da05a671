#pragma once

#include "sparse-mlir/Kernels/Random/Random.h"
#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

/// For a draw of `shape`. `seed` is a seed, or for a part of a larger draw `[seed, first element]`,
/// which may go on with the distance of each row from that element, in rows.
kernels::RandomSource randomSourceOf(Context &context, const Tensor &seed, int64_t stream,
                                     const Shape &shape = {});

} // namespace sparse_mlir::runtime
