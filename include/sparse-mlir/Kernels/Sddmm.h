// Dot products of dense rows, at a pattern's positions.
#pragma once

#include "sparse-mlir/Kernels/Indices.h"
#include "sparse-mlir/Kernels/ProductOperand.h"

namespace sparse_mlir::kernels {

struct SddmmProblem {
  /// Has rows, and at least one entry.
  PatternView pattern;
  /// One row for each of the pattern's, in each copy.
  const void *lhs;
  GatheredOperand rhs;
  RowShape shape;
  /// `[nnz, heads]`, summed over copies and features; of the element type of all operands.
  Array result;

  template <class T>
  SPARSE_INLINE const T *lhsRow(int64_t copy, int64_t row) const {
    return static_cast<const T *>(lhs) + (copy * pattern.rowCount + row) * shape.width();
  }
  template <class T>
  SPARSE_INLINE const T *rhsRow(int64_t copy, int64_t row) const {
    return static_cast<const T *>(rhs.data) + (copy * rhs.rowCount + row) * shape.width();
  }
};

struct SddmmKernels : KernelFamily {
  static constexpr const char *kName = "sddmm";

  virtual void multiply(Stream &stream, const SddmmProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
