// The kinds of SpMM that have kernels of their own.
#pragma once

#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels::cuda {

/// SpMV: sums and means of float products with one dense column, for 32-bit indices.
SpmmNeeds needsOfVectorProduct(const SpmmProblem &problem);
/// Leaves the rows that are cut in `chunkResults`, one accumulator for each tile.
void multiplyVector(Stream &stream, const SpmmProblem &problem, const SpmmWork &work,
                    void *chunkResults);

/// Small sums of `f32` products take one launch, by `RowParts`. It is 0 for any other problem.
int64_t partLengthFor(const SpmmProblem &problem);
void multiplyParts(Stream &stream, const SpmmProblem &problem, const RowParts &parts);

} // namespace sparse_mlir::kernels::cuda
