// How other families finish the partial results of their kernels.
#pragma once

#include "sparse-mlir/Kernels/Core/Schedule.h"
#include "sparse-mlir/Kernels/Reduction/Reduce.h"

namespace sparse_mlir::kernels::cuda {

/// `ReduceKernels::reduce`.
void reduce(Stream &stream, Reduction reduction, const TensorView &input, const TensorView &output);

/// Writes the rows of `result`, of `f32` or `f64`, whose segments are cut. `chunks` has a row of
/// `width` for each tile.
void joinChunks(Stream &stream, const ScheduleView &schedule, Reduction reduction,
                const void *chunks, Array result, int64_t width);

} // namespace sparse_mlir::kernels::cuda
