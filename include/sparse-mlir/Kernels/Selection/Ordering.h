// Sorting real numbers. NaN is the largest, -0.0 equals 0, and equal numbers keep their order.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Kernels/Core/Selection.h"

namespace sparse_mlir::kernels {

/// `count` elements, which are lines of `length` each. It is not empty.
struct SortedLines {
  int64_t count;
  int64_t length;
};

struct OrderingKernels : KernelFamily {
  static constexpr const char *kName = "ordering";

  /// For each place of each sorted line, the position in that line that it comes from.
  virtual void argsort(Stream &stream, Array values, SortedLines lines, bool descending,
                       int64_t *positions) const = 0;
  /// Reads each line at its positions, or with `inverse` writes it there.
  virtual void permute(Stream &stream, Array values, SortedLines lines, const int64_t *positions,
                       bool inverse, Array result) const = 0;

  /// `argsort` of one line. It also selects the sorted places that start a run of equal values.
  virtual void findRuns(Stream &stream, Array values, int64_t count, int64_t *positions,
                        SelectionWord *starts) const = 0;
  /// From what `findRuns` gives: the value of each run, and the run of each value.
  virtual void listRuns(Stream &stream, Array values, const int64_t *positions,
                        const SelectionView &starts, Array distinct, int64_t *runs) const = 0;
};

} // namespace sparse_mlir::kernels
