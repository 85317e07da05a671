#pragma once

#include "sparse-mlir/Kernels/Core/Pieces.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// The pieces of a schedule of `pattern`'s rows. Cached, and valid until the current op ends.
kernels::PieceList piecesOf(Context &context, const Pattern &pattern,
                            const kernels::ScheduleView &schedule);

} // namespace sparse_mlir::runtime
