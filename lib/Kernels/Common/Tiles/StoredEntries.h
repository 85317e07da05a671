// A dense product multiplies absent entries as zeros, which an Inf or a NaN turns into NaN. So each
// NaN of its result is computed again, from the stored entries alone.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Kernels/Matmul/Spmm.h"
#include "sparse-mlir/Support/Arithmetic.h"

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

/// A thread looks at `kRun` elements together.
template <class Loops, class T, int64_t kRun>
void recomputeAllNans(Stream &stream, const SpmmProblem &problem) {
  int64_t rows = problem.pattern.rowCount, width = problem.shape.width();
  int64_t count = problem.shape.copies * rows * width;
  auto recompute = [=] SPARSE_DEVICE(int64_t run) {
    T *result = static_cast<T *>(problem.result);
    int64_t end = count - run * kRun < kRun ? count : (run + 1) * kRun;
    int nans = 0;
    for (int64_t index = run * kRun; index < end; ++index)
      nans += std::isnan(widen(result[index])) ? 1 : 0;
    for (int64_t index = run * kRun; nans > 0 && index < end; ++index)
      if (std::isnan(widen(result[index])))
        result[index] = fromStoredEntries<T>(problem, index / width / rows, index / width % rows,
                                             index % width);
  };
  Loops::forEach(stream, ceilDiv(count, kRun), recompute, kRun);
}

} // namespace sparse_mlir::kernels
