// How the kernels of sparse products find the dense row that belongs to an entry.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::kernels {

/// The sizes of dense operands and results, which are all `[copies, rows, heads, features]`. One
/// pattern serves all copies. None of the sizes is 0.
struct RowShape {
  int64_t copies;
  int64_t heads;
  int64_t features;

  SPARSE_INLINE int64_t width() const { return heads * features; }
};

/// The dense operand that a pattern's columns point into.
struct GatheredOperand {
  const void *data;
  /// In one copy.
  int64_t rowCount;
  /// How many rows of the pattern are one member of its batch.
  int64_t patternRowsPerMember;
  /// 0 if all members read the same rows.
  int64_t rowsPerMember;

  /// The row that column 0 of a row of the pattern points to.
  SPARSE_INLINE int64_t firstRowFor(int64_t patternRow) const {
    return rowsPerMember == 0 ? 0 : patternRow / patternRowsPerMember * rowsPerMember;
  }
};

} // namespace sparse_mlir::kernels
