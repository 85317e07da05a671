// How kernels see patterns and groupings.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

namespace sparse_mlir::kernels {

/// A pattern as a matrix: all sparse dimensions but the last, in row-major order, are its rows.
/// The arrays share one index type; `offsets` and `rows` are there only if they were asked for.
struct PatternView {
  int64_t rowCount;
  int64_t columnCount;
  int64_t nnz;
  /// `[rowCount + 1]`.
  Array offsets;
  /// `[nnz]`, the row of each entry.
  Array rows;
  /// `[nnz]`.
  Array columns;

  DType indexType() const { return columns.dtype; }
};

/// Items sorted into groups, stably. Group `g` holds `order[offsets[g]] ... order[offsets[g + 1] -
/// 1]`, and may be empty. Both arrays have one index type.
struct GroupingView {
  int64_t itemCount;
  int64_t groupCount;
  /// How many items are in a group at all; the length of `order`.
  int64_t memberCount;
  /// Null if group `g` is `order[g]` alone.
  Array offsets;
  /// Null for 0, 1, 2, ...
  Array order;
};

} // namespace sparse_mlir::kernels
