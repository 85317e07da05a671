// How the kernels of sparse products find the dense row that belongs to an entry.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::kernels {

/// The sizes of dense operands and results, which are all `[copies, rows, heads, features]`.
/// *Copies* are batch members that share one sparse matrix; each *head* has values of its own on
/// the same pattern. None of the sizes is 0.
struct RowShape {
  int64_t copies;
  int64_t heads;
  int64_t features;

  SPARSE_INLINE int64_t width() const { return heads * features; }
};

/// The dense operand that a pattern's columns point into.
struct GatheredOperand {
  const void *data;
  /// The number of rows in one copy.
  int64_t rowCount;
  /// A batched pattern is a stack of matrices, its *members*, each with this many rows.
  int64_t patternRowsPerMember;
  /// The dense rows for each member; 0 if all members read the same ones.
  int64_t rowsPerMember;

  /// The row that column 0 of a row of the pattern points to.
  SPARSE_INLINE int64_t firstRowFor(int64_t patternRow) const {
    return rowsPerMember == 0 ? 0 : patternRow / patternRowsPerMember * rowsPerMember;
  }
};

} // namespace sparse_mlir::kernels
