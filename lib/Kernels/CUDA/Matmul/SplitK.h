#pragma once

#include "sparse-mlir/Kernels/Matmul/Gemm.h"

namespace sparse_mlir::kernels::cuda {

/// A GEMM without its epilogue, for float and complex elements and a depth above 0. cuBLAS may add
/// a whole depth naively, so a deep product is given to it in parts (split-K).
void multiplySplitK(Stream &stream, const GemmProblem &problem);

} // namespace sparse_mlir::kernels::cuda
