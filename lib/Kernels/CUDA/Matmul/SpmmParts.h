// Small sums of `f32` products, in one launch.
#pragma once

#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels::cuda {

/// 0 if the problem is not of this kind.
int64_t partLengthFor(const SpmmProblem &problem);
void multiplyParts(Stream &stream, const SpmmProblem &problem, const RowParts &parts);

} // namespace sparse_mlir::kernels::cuda
