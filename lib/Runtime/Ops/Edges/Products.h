#pragma once

#include "sparse-mlir/Kernels/Edges/EdgeMap.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {

/// Runs `problem`, whose one output is the product of its one or two inputs, on the hand-written
/// kernels if it is an SpMM or an SDDMM. `plans` has each port's, or null. Gives whether it was.
bool runAsSparseProduct(Context &context, const kernels::EdgeProblem &problem,
                        std::span<const Grouping *const> plans);

} // namespace sparse_mlir::runtime
