// How kernels see a pattern that is kept as ranges of columns.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::kernels {

/// The columns from `start` to below `end`. It may be empty.
struct ColumnRange {
  int64_t start;
  int64_t end;
};

/// Each row has `perRow` ranges, of which none starts before the one before it has ended.
struct RowRanges {
  int64_t rowCount;
  int64_t perRow;
  ColumnRange *ranges;

  SPARSE_INLINE ColumnRange *of(int64_t row) const { return ranges + row * perRow; }

  /// The first of a row's ranges that ends beyond `column`, or else `of(row + 1)`.
  SPARSE_INLINE const ColumnRange *from(int64_t row, int64_t column) const {
    const ColumnRange *own = of(row);
    return own +
           partitionPoint<int64_t>(0, perRow, [=](int64_t i) { return own[i].end <= column; });
  }
};

} // namespace sparse_mlir::kernels
