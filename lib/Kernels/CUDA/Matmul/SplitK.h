#pragma once

#include "sparse-mlir/Kernels/Matmul/Gemm.h"

namespace sparse_mlir::kernels::cuda {

/// The product without its epilogue, for float and complex elements and a depth above 0. cuBLAS may
/// add the whole depth term by term, so it is given a run at a time.
void multiplySplitK(Stream &stream, const GemmProblem &problem);

} // namespace sparse_mlir::kernels::cuda
