// What direct and iterative solvers share.
#pragma once

#include "sparse-mlir/Kernels/Solve/Square.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"

namespace sparse_mlir::runtime {

/// Fails unless the last two sizes are equal.
void requireSquare(const Pattern &pattern);
/// Fails unless `rhs` is `[batch..., n, k]` for a pattern of the shape `matrices`.
void requireRightSide(const Shape &matrices, const Tensor &rhs);
/// Such as "row 3" or "row 3 of matrix 1".
std::string describeRow(int64_t row, int64_t size);
/// The number to two significant digits.
std::string describeNumber(double number);

/// Valid until the current op ends.
kernels::SquareMatrices viewOf(Context &context, const Pattern &pattern, const Tensor &values);

/// The matrices of a system, until the current op ends. Checks fail when the host next waits.
class SystemMatrices {
public:
  /// Checks that they are square and finite.
  SystemMatrices(Context &context, const Pattern &pattern, const Tensor &values);

  /// Allows for a few roundings of a type with the machine epsilon `precision`.
  void requireHermitian(double precision) const;
  /// Allows for no rounding. Waits for the device.
  bool areHermitian() const;
  /// See `kernels::PreconditionerKernels::invertDiagonal`.
  Ref<Tensor> inverseDiagonal(bool mustBePositive) const;

private:
  /// For each entry (i, j), the number of the entry (j, i), or -1. Cached.
  kernels::Array mirrors() const;

  Context &context_;
  const Pattern &pattern_;
  const kernels::SquareKernels &kernels_;
  kernels::SquareMatrices view_ = {};
};

} // namespace sparse_mlir::runtime
