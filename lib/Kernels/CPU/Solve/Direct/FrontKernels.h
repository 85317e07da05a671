// The vector code for dense fronts. Rows and columns come in *groups* of `grain`.
#pragma once

#include <complex>
#include <cstdint>

namespace sparse_mlir::kernels::cpu {

constexpr int32_t kWidestGrain = 8;
/// Kernels take up to this many groups of rows at once. Their sums then fill most of the registers.
constexpr int32_t kTileGroups = 3;

struct Range {
  int32_t begin, end;
};

/// A front as two lower triangles: side 0 is its own, and side 1 that of its transpose. A Hermitian
/// front has only side 0. Each is padded to whole groups, also above the diagonal.
template <class T>
struct DenseFront {
  int32_t size;
  int sides;
  /// At `sides * column + side`, and indexed by the row.
  T *const *columns;
  /// The *panel*: pivots that the columns have not yet been updated by. At `2 * group + side` is
  /// `[pivot][row of the group]`, of `L` for side 0 and of `(D U)^T` for side 1.
  T *const *panel;
  /// The panel's first pivot.
  int32_t firstPivot;
  T *inversePivots;
  /// The largest magnitudes that `L` and `U` may have.
  double bounds[2];
  bool mustBeDefinite;
};

template <class T>
struct FrontKernels {
  int32_t grain;

  /// Adds `from[i]` to `to[positions[i]]` for these rows. Positions ascend.
  void (*extendAdd)(const T *from, const int32_t *positions, Range rows, T *to);

  /// These two extend the panel by `pivots`, and return the first that is unusable, or their end.
  /// The first takes pivots of one group, in the rows of that group; the other, in later groups.
  int32_t (*factorDiagonal)(const DenseFront<T> &front, Range pivots);
  int32_t (*factorRows)(const DenseFront<T> &front, Range pivots, Range groups);
  /// Applies the panel, up to the pivot `end`, to a block of groups.
  void (*update)(const DenseFront<T> &front, int32_t end, Range rows, Range columns);
  /// Copies a pivot's column of `L`, or row of `U`, from the panel. `to` is indexed by the row.
  void (*store)(const DenseFront<T> &front, int side, int32_t pivot, T *to);

  /// Substitution with a unit triangle's `columns`, in those `rows` that are below the diagonal.
  /// Forward, `x[row] -= columns[pivot][row] * x[pivot]`; backward, the transpose of that.
  void (*forward)(const T *const *columns, Range pivots, Range rows, T *x);
  void (*backward)(const T *const *columns, Range pivots, Range rows, T *x);
};

const FrontKernels<double> &realFrontKernels();
const FrontKernels<std::complex<double>> &complexFrontKernels();

/// The best for this processor.
template <class T>
const FrontKernels<T> &frontKernels() {
  if constexpr (std::is_same_v<T, double>)
    return realFrontKernels();
  else
    return complexFrontKernels();
}

} // namespace sparse_mlir::kernels::cpu
