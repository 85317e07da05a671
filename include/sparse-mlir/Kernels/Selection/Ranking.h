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

  /// Selects the blocks whose magnitude exceeds the threshold. That is not negative, and for floats
  /// it is first rounded to their type.
  virtual void selectAbove(Stream &stream, const Scores &scores, double threshold,
                           SelectionWord *words) const = 0;
  /// Selects the `k` highest scores of each group, where `k` is at least 1; ties go to the earlier
  /// block. The groups have offsets, and hold every block.
  virtual void selectBest(Stream &stream, const Scores &scores, const GroupingView &groups,
                          int64_t k, SelectionWord *words) const = 0;
};

} // namespace sparse_mlir::kernels
