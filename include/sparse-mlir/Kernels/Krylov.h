// The vector work of CG and BiCGSTAB, between their products with the matrix. Every column of every
// member of a batch is a system of its own, whose scalars stay on the device. A step passes over
// the systems that have stopped, so it does not matter how often the host looks.
#pragma once

#include "sparse-mlir/Kernels/Backend.h"
#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

enum class KrylovStatus : int32_t {
  /// Not yet measured.
  New,
  Running,
  /// Waits for `Restart` to look at its true residual.
  Stopped,
  Solved,
  RightSideNotFinite,
  Indefinite,
  Exhausted,
  Diverged,
  /// Rounding keeps the residual far above the tolerance.
  Stalled,
  BrokeDown,
};

/// It starts as zeros.
struct KrylovState {
  Complex<double> rho, alpha, beta, omega;
  /// A power of two that the right side is multiplied by, to keep squares in range.
  double scale;
  double rightSideNorm;
  /// Relative: the true one after `Restart`, and else that of the recurrence.
  double residual;
  int64_t iterations;
  KrylovStatus status;
  int32_t starts;
  /// How often the recurrence has said that the tolerance is met.
  int32_t claims;
};

struct KrylovSums {
  Complex<double> dot;
  double squares;

  SPARSE_INLINE friend KrylovSums operator+(KrylovSums a, KrylovSums b) {
    return {a.dot + b.dot, a.squares + b.squares};
  }
};

/// In the order of their use. Those marked * need the matrix times `direction` in `product`.
enum class KrylovStep : uint8_t {
  Measure,
  /// Needs the matrix times `estimate` in `product`. Writes the solution, and judges it.
  Restart,
  /// *
  CgProject,
  CgAdvance,
  CgTurn,
  /// *
  StabProject,
  StabHalve,
  /// *, but in `secondProduct`.
  StabWeigh,
  StabAdvance,
  StabTurn,
};

/// Vectors are `[members, size, columns]`, and none of these is 0. All fields are words, so that a
/// repeated launch has the same bytes.
struct KrylovProblem {
  int64_t members, size, columns;
  double tolerance;
  int64_t mostIterations;
  /// Whether the right side and the solution are conjugated.
  int64_t conjugates;
  const void *rightSide;
  /// `[members, size]`.
  const void *inverseDiagonal;
  void *solution, *estimate, *residual, *direction, *product;
  /// Null for CG.
  void *shadow, *search, *secondProduct;
  /// `[members, columns]`.
  KrylovState *states;
  /// Of `roomBytes`, and zeros at first.
  void *room;
  /// If not null, a step leaves each system's sums here, and `conclude` does the rest of it.
  KrylovSums *totals;
};

struct KrylovKernels : KernelFamily {
  static constexpr const char *kName = "krylov";

  /// From the problem's sizes alone.
  virtual int64_t roomBytes(const KrylovProblem &problem) const = 0;
  virtual void run(Stream &stream, KrylovStep step, DType dtype,
                   const KrylovProblem &problem) const = 0;
  /// The problem's `states` and `totals` are on the host.
  virtual void conclude(KrylovStep step, DType dtype, const KrylovProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
