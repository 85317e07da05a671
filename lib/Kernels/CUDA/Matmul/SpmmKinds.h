// The kinds of SpMM that have kernels of their own.
#pragma once

#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels::cuda {

/// SpMV: sums and means of float products with one dense column, for 32-bit indices.
SpmmNeeds needsOfVectorProduct(const SpmmProblem &problem);
/// Leaves the rows that are cut in `chunkResults`, one accumulator for each tile.
void multiplyVector(Stream &stream, const SpmmProblem &problem, const SpmmWork &work,
                    void *chunkResults);

/// Small sums of `f32` products mostly take one launch, in parts. It is 0 for any other problem.
int64_t partLengthFor(const SpmmProblem &problem);
/// All rows but the huge ones.
void multiplyParts(Stream &stream, const SpmmProblem &problem, const RowParts &parts);
/// The rows that `work` has no parts for: the huge ones, or all if the pattern is still new.
void multiplyUnlisted(Stream &stream, const SpmmProblem &problem, const SpmmWork &work);

} // namespace sparse_mlir::kernels::cuda
