// Iterative refinement, which makes up for poor pivots.
#pragma once

#include "Scaling.h"

namespace sparse_mlir::kernels::cpu {

/// Factors that check the residual of each solution of `rough`, and correct it until every equation
/// holds to some roundings of its own terms. Their `solve` fails if the residual stays large.
std::unique_ptr<Factors> withRefinement(Stream &stream, std::unique_ptr<Factors> rough,
                                        const HostPattern &pattern, Array values,
                                        const Scaling &scaling);

} // namespace sparse_mlir::kernels::cpu
