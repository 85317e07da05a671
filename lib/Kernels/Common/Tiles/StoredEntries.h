// A dense product multiplies absent entries as zeros, which an Inf or a NaN turns into NaN. So each
// NaN of its result is computed again, from the stored entries alone.
#pragma once

#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels {

/// One element of the result. `position` counts through the heads and their features.
template <class T>
SPARSE_INLINE T fromStoredEntries(const SpmmProblem &problem, int64_t copy, int64_t row,
                                  int64_t position) {
  const RowShape &shape = problem.shape;
  IndexArray offsets{problem.pattern.offsets}, columns{problem.pattern.columns};
  const T *values = static_cast<const T *>(problem.values.data) + position / shape.features;
  const T *dense = problem.denseFor<T>(copy, row) + position;
  Total<Accumulator<T>> sum{};
  for (int64_t entry = offsets[row]; entry < offsets[row + 1] && !std::isnan(sum.value()); ++entry)
    sum.add(widen(values[entry * shape.heads]) * widen(dense[columns[entry] * shape.width()]));
  return problem.finish<T>(sum.value(), offsets[row + 1] - offsets[row], position % shape.features);
}

} // namespace sparse_mlir::kernels
