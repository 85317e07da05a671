// How kernels see patterns and groupings.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

namespace sparse_mlir::kernels {

/// A pattern seen as a matrix: the last sparse dimension gives the columns, and the others,
/// flattened in row-major order, the rows. The arrays share one index type. `offsets` (CSR) and
/// `rows` (COO) are null unless the caller asked for them.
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

/// Items sorted stably into groups, such as the positions of an index tensor by their value. Group
/// `g` holds the items from `order[offsets[g]]` up to `order[offsets[g + 1]]`, and may be empty.
/// Both arrays have one index type.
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
