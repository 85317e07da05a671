// How the kernels of preconditioners see a matrix.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::kernels {

/// A square matrix, or the rows of one that a rank has. Its unknowns are numbered like its rows, so
/// those of other ranks fall outside `[0, size)`.
struct OwnRows {
  SPARSE_INLINE int64_t unknownOf(int64_t entry) const { return columns[entry] - firstOwn; }
  SPARSE_INLINE bool owns(int64_t unknown) const { return unknown >= 0 && unknown < size; }
  SPARSE_INLINE int64_t lengthOf(int64_t row) const { return offsets[row + 1] - offsets[row]; }

  /// The first entry of `row` whose unknown is not below `unknown`.
  SPARSE_INLINE int64_t lowerBound(int64_t row, int64_t unknown) const {
    return partitionPoint(offsets[row], offsets[row + 1],
                          [&](int64_t entry) { return unknownOf(entry) < unknown; });
  }
  /// The entry at a position, or -1.
  SPARSE_INLINE int64_t find(int64_t row, int64_t unknown) const {
    int64_t entry = lowerBound(row, unknown);
    return entry < offsets[row + 1] && unknownOf(entry) == unknown ? entry : -1;
  }

  /// The cost of a pass over a row.
  int64_t rowWork() const { return 1 + 4 * nnz / (size + 1); }

  IndexArray offsets, columns;
  Array values;
  int64_t size, nnz;
  /// The column of the first row's diagonal.
  int64_t firstOwn;
};

} // namespace sparse_mlir::kernels
