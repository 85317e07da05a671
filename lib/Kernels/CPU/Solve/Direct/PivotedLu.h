// LU with partial pivoting, for any matrix.
#pragma once

#include "Ordering.h"
#include "Scaling.h"

namespace sparse_mlir::kernels::cpu {

/// The pivot of each column is its largest entry under `scaling`. Null if one is exactly 0.
std::unique_ptr<Factors> factorWithPivoting(const OrderedColumns &columns,
                                            const HostPattern &pattern, Array values,
                                            const Scaling &scaling);

} // namespace sparse_mlir::kernels::cpu
