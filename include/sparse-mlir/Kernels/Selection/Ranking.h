// Choosing entries by their values.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Selection.h"

namespace sparse_mlir::kernels {

/// `count` blocks of `width` real numbers. A block scores its largest number or magnitude; NaN is
/// the largest of all, and -0.0 equals 0.
struct Scores {
  Array values;
  int64_t count;
  int64_t width;
  bool areMagnitudes;
};

struct RankingKernels : KernelFamily {
  static constexpr const char *kName = "ranking";

  /// For magnitudes. The threshold is not negative; for floats it is rounded to their type.
  virtual void selectAbove(Stream &stream, const Scores &scores, double threshold,
                           SelectionWord *words) const = 0;
  /// Selects the `k` best of each group, at least 1, and among equals the first. The groups have
  /// offsets and hold every block.
  virtual void selectBest(Stream &stream, const Scores &scores, const GroupingView &groups,
                          int64_t k, SelectionWord *words) const = 0;
};

} // namespace sparse_mlir::kernels
