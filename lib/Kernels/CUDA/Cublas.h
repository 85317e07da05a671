#pragma once

#include "sparse-mlir/Kernels/Gemm.h"

namespace sparse_mlir::kernels::cuda {

/// The product without its epilogue, for float and complex elements and a depth above 0. cuBLAS is
/// loaded on first use, because that is slow and most sparse work has no need of it.
void multiplyWithCublas(Stream &stream, const GemmProblem &problem);

} // namespace sparse_mlir::kernels::cuda
