#pragma once

#include "sparse-mlir/Kernels/Reduction/SegmentReduce.h"

namespace sparse_mlir::kernels::cuda {

/// `SegmentReduceKernels::argmax`.
void argmaxOfRows(Stream &stream, const RowArgmax &problem);

} // namespace sparse_mlir::kernels::cuda
