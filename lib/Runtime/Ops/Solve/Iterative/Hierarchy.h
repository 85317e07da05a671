// The levels of algebraic multigrid.
#pragma once

#include "SystemMatrix.h"

namespace sparse_mlir::runtime {

struct Hierarchy {
  struct Level {
    SystemMatrix matrix;
    /// See `kernels::MultigridLevel`.
    Ref<Tensor> smoother;
    /// From the next level and to it. They have no halo. The last level has neither.
    SystemMatrix prolongation = {}, restriction = {};
    /// How often a cycle goes to the next level.
    int visits = 0;
  };

  /// Collective if `matrix` has a halo; see `buildMultigrid`.
  static Hierarchy build(Context &context, const SystemMatrix &matrix, bool isDefinite,
                         int64_t period);
  /// That of the conjugate transpose, which has the same prolongations.
  Hierarchy adjoint(Context &context) const;

  std::vector<Level> levels;
  /// This rank's rows of the last level's inverse, transposed. Null if coarsening ended early, as
  /// it does where the diagonal is dominant. That level is then only smoothed.
  Ref<Tensor> inverse;
  /// The rows of the last level on each rank.
  Counts lastRows;
};

/// What `Hierarchy::inverse` is. An unknown whose pivot is no more than its `noise`, or than
/// `rounding` of its diagonal, is left out, so that a singular matrix has one too.
Ref<Tensor> invertDensely(Context &context, const SystemMatrix &matrix, const Tensor &noise,
                          double rounding, bool isDefinite);

} // namespace sparse_mlir::runtime
