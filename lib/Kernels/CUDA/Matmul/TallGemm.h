#pragma once

#include "sparse-mlir/Kernels/Matmul/Gemm.h"

namespace sparse_mlir::kernels::cuda {

/// Whether the product is many rows of `f32` times a layer's weights, on a GPU whose `f64` tensor
/// cores are as fast as its `f32` units.
bool isTall(const GemmProblem &problem);
/// With the epilogue.
void multiplyTall(Stream &stream, const GemmProblem &problem);

} // namespace sparse_mlir::kernels::cuda
