// The vector work of CG and BiCGSTAB, between their products with the matrix. Every column of every
// member of a batch is a system of its own, whose scalars stay on the device. A step passes over
// the systems that have stopped, so it does not matter how often the host looks.
//
// A system is solved in rounds. Each iterates for a correction, adds that to the solution, and
// judges the solution by its true residual.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

/// Those after `Solved` are failures.
enum class KrylovStatus : int32_t {
  /// Each of these waits for the steps that `KrylovStep` names it with.
  New,
  Running,
  Stopped,
  Corrected,
  Unfinished,
  Converged,

  Solved,
  RightSideNotFinite,
  Overflowed,
  Indefinite,
  Exhausted,
  Diverged,
  /// The recurrence meets the tolerance round after round, and the true residual does not.
  Stalled,
  BrokeDown,
};

/// Of a round: cut short, or with a recurrence that says it is done, or has run away.
enum class KrylovEnding : int32_t { CutShort, Claim, Runaway };

/// A size for each way of looking at a residual.
struct KrylovNorms {
  /// With rows scaled, so that no equation's units hide the others.
  double scaled;
  /// Without, as the units of the unknowns can mislead that scaling.
  double plain;
};

/// It starts as zeros.
struct KrylovState {
  Complex<double> rho, alpha, beta, omega;
  /// A power of two that the right side is multiplied by, to keep the vectors in range.
  double scale;
  /// Powers of two that bring the right side near 1: for the norms, and under the weights.
  KrylovNorms units;
  double weightedUnit;
  /// In those units, if the elements have 64 bits.
  KrylovNorms rightSide;
  double weightedRightSide;
  /// Relative, and the larger of both: the true one after `Judge`, and else the recurrence's.
  double residual;
  /// The residual at which this round is done.
  double target;
  /// The scaled residual at which this round has gained all the digits of the element type.
  double leastResidual;
  /// The last correction's share of the solution.
  double change;
  int64_t iterations;
  KrylovStatus status;
  KrylovEnding ending;
  /// How often it has been judged, and how many rounds have ended in each of two ways.
  int32_t rounds, claims, runaways;
  /// Whether this round takes the row scales for its weights.
  int32_t weighsByRowScales;
};

struct KrylovSums {
  Complex<double> dot;
  KrylovNorms norms;

  SPARSE_INLINE friend KrylovSums operator+(KrylovSums a, KrylovSums b) {
    return {a.dot + b.dot, {a.norms.scaled + b.norms.scaled, a.norms.plain + b.norms.plain}};
  }
};

/// Those marked * need the matrix times `direction` in `product`.
enum class KrylovStep : uint8_t {
  /// `New`.
  Measure,
  /// `Stopped`. Leaves the solution's magnitudes in `direction`.
  Correct,
  /// `Corrected`. Needs the matrix times `solution` in `product`; from the round
  /// `KrylovProblem::kFirstRoundWithTerms` on also `|matrix|` times `direction` in `residual`.
  Judge,
  /// `Unfinished`.
  Restart,
  /// `Converged`.
  Deliver,
  /// The rest need `Running`. *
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
  /// Round 0 judges the solution 0, and round 1 is mostly the last.
  static constexpr int kFirstRoundWithTerms = 2;

  int64_t members, size, columns;
  double tolerance;
  /// Of the element type.
  double epsilon;
  int64_t mostIterations;
  /// Whether the right side and the solution are conjugated.
  int64_t conjugates;
  /// Whether NaN and Inf, in the right side or by overflow, flow into the solution.
  int64_t letsNanFlow;
  const void *rightSide;
  /// `[members, size]`; see `Preconditioner`.
  const void *inverseDiagonal, *rowScales, *weights;
  void *solution, *correction, *residual, *direction, *product;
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
