#pragma once

#include "sparse-mlir/Kernels/Chunks.h"
#include "sparse-mlir/Runtime/Pattern.h"

namespace sparse_mlir::runtime {

/// The chunks of a schedule of `pattern`'s rows. Cached, and valid until the current op ends.
kernels::ChunkList chunksOf(Context &context, const Pattern &pattern,
                            const kernels::ScheduleView &schedule);

} // namespace sparse_mlir::runtime
