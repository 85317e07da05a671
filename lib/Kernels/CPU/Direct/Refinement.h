// Iterative refinement, which makes up for the errors of small pivots.
#pragma once

#include "sparse-mlir/Kernels/Direct.h"

namespace sparse_mlir::kernels::cpu {

/// Factors that correct each solution of `rough` by its residual; or null if a trial shows that
/// corrections do not shrink quickly.
std::unique_ptr<Factors> withRefinement(std::unique_ptr<Factors> rough, const HostPattern &pattern,
                                        Array values);

} // namespace sparse_mlir::kernels::cpu
