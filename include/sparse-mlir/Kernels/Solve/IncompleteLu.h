// ILU(0) in the given order of the unknowns, as `(D + L) D^-1 (D + U)`. `L` and `U` have the
// matrix's pattern. `D` is apart, so the pattern need not store a diagonal. Entries in the columns
// of other ranks are passed over.
#pragma once

#include "sparse-mlir/Kernels/Solve/OwnRows.h"

namespace sparse_mlir::kernels {

/// A level schedule of one triangle: the rows of a level need only those of earlier levels.
struct LevelSchedule {
  /// Level by level.
  IndexArray rows;
  /// `[count + 1]`, on the device and on the host.
  const int64_t *starts, *startsOnHost;
  int64_t count;
};

struct IncompleteLuKernels : KernelFamily {
  static constexpr const char *kName = "incomplete lu";

  /// Factors the matrix with its diagonal times `1 + shift`. `factors` gets `L` and `U`. A pivot
  /// that cancels is replaced. False if one `mustBePositive` and is not, or if the factors
  /// overflow. Waits for the device.
  virtual bool factor(Stream &stream, const OwnRows &matrix, const LevelSchedule &lower,
                      double shift, bool mustBePositive, void *factors,
                      void *inversePivots) const = 0;
  /// The vectors are `[size, columns]`.
  virtual void solve(Stream &stream, const OwnRows &factors, const void *inversePivots,
                     const LevelSchedule &lower, const LevelSchedule &upper, int64_t columns,
                     const void *rhs, void *result) const = 0;
};

} // namespace sparse_mlir::kernels
