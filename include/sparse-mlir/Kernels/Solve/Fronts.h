// The tree of fronts that a symbolic factorization finds, and its numeric phase on a device. A
// *front* is a dense matrix in which some unknowns, its *pivots*, are eliminated together. What
// that leaves on its other unknowns, the *border*, is added to its parent. Unknowns are numbered by
// their *step* in the order of elimination.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

#include <span>

namespace sparse_mlir::kernels {

/// Its *positions* are the pivots, which are consecutive steps, and then the border, ascending.
struct Front {
  int32_t firstPivot, pivots, border;
  /// -1 if there is none.
  int32_t parent, firstChild, nextSibling;
  /// Where it starts in the arrays that have an element for each border's unknowns.
  int64_t firstBorder;

  constexpr int32_t size() const { return pivots + border; }
  /// The entries of one factor, with the diagonal, that come before a pivot's.
  constexpr int64_t valuesBefore(int64_t pivot) const {
    return pivot * size() - pivot * (pivot - 1) / 2;
  }
};

/// An entry of the matrix, listed under the earlier of its two steps. *Side* 0 is the lower
/// triangle with the diagonal, by columns; side 1 is the upper one, by rows.
struct FrontEntry {
  /// Its number in the pattern.
  int32_t source;
  /// That of its later step, in the front of the earlier one.
  int32_t position;
};

/// `L D U` with the pivots as they are planned. All arrays are on the host.
struct FrontProblem {
  /// Parents come after their children.
  std::span<const Front> fronts;
  std::span<const int32_t> positionsInParent;
  /// 1 for a Hermitian matrix, else 2.
  int sides;
  /// For each side: where each step's entries start, and the entries.
  std::span<const int32_t> offsets[2];
  std::span<const FrontEntry> entries[2];
  /// `f64` or `complex<f64>`.
  Array values;
  int64_t nnz;
  /// The largest magnitude that `L` and `U` may have.
  double bound;
  bool mustBeDefinite;

  /// Gets `1 / D`, by the step.
  void *inversePivots;
  /// Gets, for each front and then each side, the columns of `L` or the rows of `U` from the
  /// diagonal on. What stands on the diagonal means nothing.
  void *factors;
};

struct FrontalKernels : KernelFamily {
  static constexpr const char *kName = "fronts";

  /// False if a pivot is unusable. It waits for the device, whose memory comes from `workspace`.
  virtual bool factor(Stream &stream, Workspace &workspace, const FrontProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
