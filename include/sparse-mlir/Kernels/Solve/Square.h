// What solvers need to know about square matrices. Values have 32 or 64 bits, real or complex.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels {

/// A batch of square matrices, stacked along the rows. A bad entry is reported with `row *
/// columnCount + column` as its value.
struct SquareMatrices {
  /// Has offsets and rows.
  PatternView pattern;
  Array values;
};

struct Symmetry {
  /// From `SquareKernels::findMirrors`.
  Array mirrors;
  /// How far an entry may differ from its mirror, relative to the diagonal in its row and column.
  double tolerance;
};

struct SquareKernels : KernelFamily {
  static constexpr const char *kName = "square";

  /// Writes for each entry `(i, j)` the number of the entry `(j, i)`, its *mirror*. Where there is
  /// none, `mirrors` keeps its value.
  virtual void findMirrors(Stream &stream, const PatternView &pattern, Array mirrors) const = 0;
  virtual void checkFinite(Stream &stream, const SquareMatrices &matrices, Check check) const = 0;
  virtual void checkHermitian(Stream &stream, const SquareMatrices &matrices, Symmetry symmetry,
                              Check check) const = 0;
  /// Waits for the device.
  virtual bool areHermitian(Stream &stream, const SquareMatrices &matrices,
                            Symmetry symmetry) const = 0;
  /// The magnitude of each value, in the values' own type.
  virtual void findMagnitudes(Stream &stream, Array values, int64_t count,
                              void *magnitudes) const = 0;
  /// Of complex values.
  virtual void findConjugates(Stream &stream, Array values, int64_t count,
                              void *conjugates) const = 0;
};

} // namespace sparse_mlir::kernels
