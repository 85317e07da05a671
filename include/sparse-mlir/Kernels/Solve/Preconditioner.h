// Jacobi's preconditioner, guarded against a diagonal that is too small to divide by.
#pragma once

#include "sparse-mlir/Kernels/Solve/Square.h"

namespace sparse_mlir::kernels {

/// Three vectors of the matrix's type, with a value for each row. Unless the diagonal is weak (see
/// `hasWeakDiagonal`), its inverse serves as all three.
struct DiagonalScales {
  void *inverseDiagonal;
  /// Row equilibration: they bring each row's largest entry near 1.
  void *rowScales;
  /// The weights of the rows in inner products. They undo the units of the equations, but not those
  /// of the unknowns.
  void *weights;
};

struct PreconditionerKernels : KernelFamily {
  static constexpr const char *kName = "preconditioner";

  /// Inverts the diagonal, leaving 0 where it is 0. If it `mustBePositive`, reports a row where it
  /// is not; otherwise reports an empty row.
  virtual void invertDiagonal(Stream &stream, const SquareMatrices &matrices, bool mustBePositive,
                              Check check, void *inverses) const = 0;
  /// Whether some row has an entry several times its diagonal. Waits for the device.
  virtual bool hasWeakDiagonal(Stream &stream, const SquareMatrices &matrices,
                               const void *inverses) const = 0;
  /// Fills in the row scales, and 1 for each weight. For a row with a weak diagonal, each entry's
  /// term estimates what eliminating its column would subtract from that diagonal.
  virtual void findSchurTerms(Stream &stream, const SquareMatrices &matrices,
                              const DiagonalScales &diagonals, void *terms) const = 0;
  /// Replaces a diagonal by its row's sum of those terms where that is larger, and chooses the
  /// weights.
  virtual void guardDiagonal(Stream &stream, const SquareMatrices &matrices, const void *sums,
                             const DiagonalScales &diagonals) const = 0;
};

} // namespace sparse_mlir::kernels
