// Layer norm of rows that fit in a warp's registers, and so are read only once.
#pragma once

#include "sparse-mlir/Kernels/Normalization/LayerNorm.h"

namespace sparse_mlir::kernels::cuda {

bool hasShortRows(const LayerNormProblem &problem);

/// As `LayerNormKernels::normalize` and `differentiate`.
void normalizeShortRows(Stream &stream, const LayerNormProblem &problem, Array bias, Array result);
void differentiateShortRows(Stream &stream, const LayerNormProblem &problem, Array dout,
                            const LayerNormGradients &gradients);

} // namespace sparse_mlir::kernels::cuda
