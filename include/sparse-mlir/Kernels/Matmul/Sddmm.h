// SDDMM, the sampled dense-dense product: dot products of dense rows, at a pattern's positions.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Pieces.h"
#include "sparse-mlir/Kernels/Matmul/ProductOperand.h"

namespace sparse_mlir::kernels {

struct SddmmProblem {
  /// It has at least one entry. It has its `rows`, unless `pieces` are given.
  PatternView pattern;
  /// One row for each of the pattern's, in each copy.
  const void *lhs;
  GatheredOperand rhs;
  RowShape shape;
  /// `[nnz, heads]`, summed over copies and features; of the element type of all operands.
  Array result;
  /// Filled only if `needsPieces`, along with the cuts of the schedule that they come from.
  PieceList pieces = {};
  const Cut *cuts = nullptr;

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

  /// The runtime asks before it gives the pattern its `rows`.
  virtual bool needsPieces(const SddmmProblem & /*problem*/) const { return false; }
  virtual void multiply(Stream &stream, const SddmmProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
