#pragma once

#include "sparse-mlir/Kernels/Matmul/Gemm.h"

namespace sparse_mlir::kernels::cuda {

/// Whether the product adds up the outer products of many rows of `f32`, as the gradient of a
/// layer's weights does, on a GPU that `hasFastDoubles`.
bool isDeep(const GemmProblem &problem);
/// Without the epilogue.
void multiplyDeep(Stream &stream, const GemmProblem &problem);

} // namespace sparse_mlir::kernels::cuda
