// Sums and means of float products with one dense column, for 32-bit indices.
#pragma once

#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels::cuda {

SpmmNeeds needsOfVectorProduct(const SpmmProblem &problem);
/// Leaves the rows that are cut in `chunkResults`, one accumulator for each tile.
void multiplyVector(Stream &stream, const SpmmProblem &problem, const SpmmWork &work,
                    void *chunkResults);

/// 0 if the problem is not of this kind.
int64_t partLengthFor(const SpmmProblem &problem);
void multiplyParts(Stream &stream, const SpmmProblem &problem, const RowParts &parts);

} // namespace sparse_mlir::kernels::cuda
