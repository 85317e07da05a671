#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels::cuda {

/// Whether `groupByCounting` takes this grouping, and is quicker than a radix sort.
bool hasSmallGroups(const GroupingView &grouping);
/// As `SortKernels::group`.
void groupByCounting(Stream &stream, Array keys, const GroupingView &grouping, Array payload,
                     Array sortedPayload);

} // namespace sparse_mlir::kernels::cuda
