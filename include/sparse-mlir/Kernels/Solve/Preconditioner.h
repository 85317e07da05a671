// Jacobi's preconditioner, guarded against a diagonal that is too small to divide by.
#pragma once

#include "sparse-mlir/Kernels/Solve/Square.h"

namespace sparse_mlir::kernels {

/// Each has a value for each row, of the matrix's type. Unless the diagonal is weak, its inverse
/// serves as all three.
struct Preconditioner {
  void *inverseDiagonal;
  /// They bring each row's largest entry near 1.
  void *rowScales;
  /// Of the rows in inner products. They undo the units of the equations, not of the unknowns.
  void *weights;
};

struct PreconditionerKernels : KernelFamily {
  static constexpr const char *kName = "preconditioner";

  /// With 0 for 0. Reports a row that has no positive diagonal if that `mustBePositive`, and
  /// otherwise one that is empty.
  virtual void invertDiagonal(Stream &stream, const SquareMatrices &matrices, bool mustBePositive,
                              Check check, void *inverses) const = 0;
  /// Whether some row has an entry several times its diagonal. Waits for the device.
  virtual bool hasWeakDiagonal(Stream &stream, const SquareMatrices &matrices,
                               const void *inverses) const = 0;
  /// Fills in the row scales, and 1 for each weight. An entry's term is about what eliminating its
  /// column would take from its row's diagonal, if that is weak.
  virtual void findSchurTerms(Stream &stream, const SquareMatrices &matrices,
                              const Preconditioner &preconditioner, void *terms) const = 0;
  /// Puts a row's sum of those terms in place of a diagonal that it exceeds, and chooses the
  /// weights.
  virtual void guardDiagonal(Stream &stream, const SquareMatrices &matrices, const void *sums,
                             const Preconditioner &preconditioner) const = 0;
};

} // namespace sparse_mlir::kernels
