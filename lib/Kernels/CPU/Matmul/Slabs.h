// SpMM with a wide dense operand, a slab of columns at a time. Read in place, each gathered row
// would come from memory. A copy of one slab stays in the cache while all entries go by.
#pragma once

#include "Kernels/CPU/Core/Parallel.h"
#include "Kernels/CPU/Core/Prefetch.h"
#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels::cpu {

constexpr int64_t kSlabWidth = 64;

inline bool gainsBySlabs(const SpmmProblem &problem) {
  // Copying a row in or out takes as long as a few entries do.
  constexpr int64_t kFewestUses = 24, kFewestSlabs = 8;
  constexpr int64_t kLeastBytes = 2 << 20, kMostSlabBytes = 8 << 20;
  const RowShape &shape = problem.shape;
  int64_t columnBytes = problem.dense.rowCount * sizeOf(problem.values.dtype);
  return shape.heads == 1 && shape.features >= kFewestSlabs * kSlabWidth &&
         problem.pattern.nnz / kFewestUses >= problem.pattern.rowCount + problem.dense.rowCount &&
         columnBytes * shape.features >= kLeastBytes && columnBytes * kSlabWidth <= kMostSlabBytes;
}

template <class T>
void copyRows(Stream &stream, const T *from, int64_t fromStride, T *to, int64_t toStride,
              int64_t rows, int64_t width) {
  constexpr int64_t kAhead = 8;
  parallelFor(stream, rows, ceilDiv(kTaskWork, width), [=](int64_t begin, int64_t end) {
    for (int64_t row = begin; row < end; ++row) {
      prefetchRow(from + (row + kAhead) * fromStride, 0, width * sizeof(T));
      prefetchRow(to + (row + kAhead) * toStride, 0, width * sizeof(T));
      std::copy_n(from + row * fromStride, width, to + row * toStride);
    }
  });
}

/// Calls `multiply` with a problem for each slab.
template <class T, class Multiply>
void multiplyBySlabs(Stream &stream, const SpmmProblem &problem, const Multiply &multiply) {
  int64_t rows = problem.pattern.rowCount, denseRows = problem.dense.rowCount;
  int64_t features = problem.shape.features;
  T *dense = stream.scratch<T>(denseRows * kSlabWidth);
  T *result = stream.scratch<T>(rows * kSlabWidth);
  SpmmProblem slab = problem;
  slab.dense.data = dense;
  slab.result = result;
  for (int64_t copy = 0; copy < problem.shape.copies; ++copy)
    for (int64_t first = 0; first < features; first += kSlabWidth) {
      int64_t width = std::min(kSlabWidth, features - first);
      slab.shape = {1, 1, width};
      if (problem.epilogue.bias)
        slab.epilogue.bias = static_cast<const T *>(problem.epilogue.bias) + first;
      copyRows(stream, problem.denseFor<T>(copy, 0) + first, features, dense, width, denseRows,
               width);
      multiply(slab);
      copyRows(stream, result, width, problem.resultRow<T>(copy, 0) + first, features, rows, width);
    }
}

} // namespace sparse_mlir::kernels::cpu
