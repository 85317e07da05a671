// Patterns that are kept as ranges of columns.
#pragma once

#include "sparse-mlir/Kernels/Core/RowRanges.h"

namespace sparse_mlir::kernels {

struct RangeKernels : KernelFamily {
  static constexpr const char *kName = "ranges";

  /// Fills `ranges` from the user's, which may overlap, be in any order and reach past the columns.
  /// `offsets` gets the number of entries before each row, and after the last.
  virtual void normalize(Stream &stream, Array starts, Array ends, int64_t columnCount,
                         const RowRanges &ranges, int64_t *offsets) const = 0;
  virtual void listColumns(Stream &stream, const RowRanges &ranges, Array offsets, int64_t nnz,
                           Array columns) const = 0;
};

} // namespace sparse_mlir::kernels
