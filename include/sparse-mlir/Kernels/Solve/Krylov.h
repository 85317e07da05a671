// The vector operations of CG, BiCGSTAB and GMRES, between their products. Each column of
// each member of a batch is a system of its own, whose scalars stay on the device. A step skips the
// systems that have stopped, so the result does not depend on how often the host checks.
//
// A system is solved in *rounds*, as in iterative refinement. Each round iterates for a correction,
// adds it to the solution, and then judges the solution by its true residual `b - A x`.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

/// Where a system stands. The values after `Solved` are failures.
enum class KrylovStatus : int32_t {
  /// A system in one of these states waits for a step; `KrylovStep` says which.
  New,
  Running,
  /// GMRES has built the basis of this cycle.
  Paused,
  Stopped,
  Corrected,
  Unfinished,
  Converged,

  Solved,
  RightSideNotFinite,
  GuessNotFinite,
  Overflowed,
  Indefinite,
  Exhausted,
  Diverged,
  /// The recurrence meets the tolerance round after round, and the true residual does not.
  Stalled,
  BrokeDown,
  /// The longest cycles of GMRES gain nothing.
  Stagnated,
};

/// How a round ended: by a breakdown or the limit on iterations; by the recurrence's residual
/// meeting the target (a *claim*, which `Judge` then checks); or by that residual blowing up.
enum class KrylovEnding : int32_t { CutShort, Claim, Runaway };

/// Two norms of a residual. Both must be small.
struct KrylovNorms {
  /// With equilibrated rows, so that an equation in large units does not hide the others.
  double scaled;
  /// Unscaled, because unknowns in very different units can mislead the equilibration.
  double plain;
};

/// GMRES restarts in *cycles*. Each builds an orthonormal basis of weighted residuals.
struct GmresState {
  /// The length of a first cycle. It doubles whenever a whole cycle gains little.
  static constexpr int64_t kFirstLength = 30;

  SPARSE_INLINE int64_t length(int64_t longest) const {
    return kFirstLength << doublings < longest ? kFirstLength << doublings : longest;
  }

  /// The norms of the residual that the cycle started from, and of the newest vector.
  double firstNorm, lastNorm;
  /// The vector in the making, and how many earlier ones it has been compared with.
  int32_t newest, compared;
  /// How many vectors the correction is made of, once the system is `Paused`.
  int32_t used;
  int32_t doublings;
  /// Whether the last cycle gained nothing and cannot be longer, and how many rounds ended so.
  int32_t isStuck, stuckRounds;
};

/// The scalars of one system, all zero at first. `rho` to `omega` are those of the textbook
/// methods.
struct KrylovState {
  Complex<double> rho, alpha, beta, omega;
  /// A power of two that the right side is multiplied by, to keep the vectors in range.
  double scale;
  /// Powers of two that bring the right side's size near 1, so that squares stay in range: one for
  /// each norm, and one for the norm under `KrylovProblem::weights`.
  KrylovNorms units;
  double weightedUnit;
  /// The norms of the right side. For 64-bit elements they are in those units.
  KrylovNorms rightSide;
  double weightedRightSide;
  /// The larger of the two relative residuals: the true one after `Judge`, and otherwise the one
  /// that the recurrence updates.
  double residual;
  /// The residual at which this round is done.
  double target;
  /// The scaled residual at which this round has gained all the digits of the element type.
  double leastResidual;
  /// The size of the last correction, relative to the solution.
  double change;
  int64_t iterations;
  KrylovStatus status;
  KrylovEnding ending;
  /// How often `Judge` has run, and how many rounds have ended as `Claim` and as `Runaway`.
  int32_t rounds, claims, runaways;
  /// Whether this round takes the row scales for its weights.
  int32_t weighsByRowScales;
  /// Whether the guess was so far off that the first round starts from 0 instead.
  int32_t dropsGuess;
  GmresState gmres;
};

struct KrylovSums {
  Complex<double> dot;
  KrylovNorms norms;

  SPARSE_INLINE friend KrylovSums operator+(KrylovSums a, KrylovSums b) {
    return {a.dot + b.dot, {a.norms.scaled + b.norms.scaled, a.norms.plain + b.norms.plain}};
  }
};

/// Each step runs on the systems in one status, given here. Those marked * need the matrix times
/// `direction` in `product`. In the formulas `M` is the preconditioner. The steps apply a diagonal
/// one themselves. Any other the host applies: for CG to the residual, and otherwise to `direction`
/// before each product.
enum class KrylovStep : uint8_t {
  /// `New`: chooses the scale factors.
  Measure,
  /// `Stopped`: adds the correction or the guess to the solution, and leaves `|solution|` in
  /// `direction`.
  Correct,
  /// `Corrected`: finds the true residual and decides how to go on. It needs the matrix times
  /// `solution` in `product`, and from the round `KrylovProblem::kFirstRoundWithTerms` on also
  /// `|matrix|` times `direction` in `residual`.
  Judge,
  /// `Unfinished`: starts a round from the true residual.
  Restart,
  /// `Converged`: undoes the scaling of the solution.
  Deliver,
  /// The rest need `Running`, unless they say otherwise. * `alpha = rho / (p, A p)`.
  CgProject,
  /// `x += alpha p` and `r -= alpha A p`.
  CgAdvance,
  /// `rho = (r, M r)`, which `CgAdvance` cannot find unless `M` is diagonal.
  CgWeigh,
  /// `p = M r + beta p`.
  CgTurn,
  /// * `alpha = rho / (shadow, A p)`.
  StabProject,
  /// The first half step: `x += alpha p` and `r -= alpha A p`.
  StabHalve,
  /// *, but in `secondProduct`, which is `t`: `omega = (t, r) / (t, t)`.
  StabWeigh,
  /// The second half step: `x += omega M r` and `r -= omega t`.
  StabAdvance,
  /// The next search direction.
  StabTurn,
  /// One step of modified Gram-Schmidt. A cycle's first vector is the residual, and takes one.
  /// Vector `j` is the product (*), and takes `j + 1`.
  GmresOrthogonalize,
  /// Normalises the newest vector, and makes it the direction.
  GmresTurn,
  /// `Paused`: the direction becomes the best combination of the basis.
  GmresCombine,
  /// `Paused`, *: `x += p` and `r -= A p`.
  GmresAdvance,
};

/// Vectors are `[members, size, columns]`, and none of these sizes is 0. Every field has 8 bytes:
/// CUDA launches are compared byte by byte, so there must be no padding.
struct KrylovProblem {
  /// From this round on, `Judge` allows for the rounding of `|A| |x|`. Round 0 judges the initial
  /// solution 0, and most solves end with round 1, so they never pay for that product.
  static constexpr int kFirstRoundWithTerms = 2;

  SPARSE_INLINE static int64_t projectionSize(int64_t room) { return (room + 1) * (room + 6) / 2; }

  int64_t members, size, columns;
  double tolerance;
  /// The machine epsilon of the element type.
  double epsilon;
  int64_t mostIterations;
  /// Whether NaN and Inf, in the right side or by overflow, flow into the solution.
  int64_t letsNanFlow;
  const void *rightSide;
  /// May be null.
  const void *guess;
  /// `[members, size]`; see `DiagonalScales`.
  const void *inverseDiagonal, *rowScales, *weights;
  void *solution, *correction, *residual, *direction, *product;
  /// BiCGSTAB's shadow residual, unpreconditioned direction and `t`; null for other methods.
  void *shadow, *search, *secondProduct;
  /// CG's `M r`; null if `M` is `inverseDiagonal`.
  const void *preconditioned;
  /// GMRES: the longest cycle that is allowed, and the longest that there is room for.
  int64_t longestCycle, basisRoom;
  /// `basisRoom + 1` vectors.
  void *basis;
  /// `projectionSize(basisRoom)` numbers for each system.
  Complex<double> *projections;
  /// `[members, columns]`.
  KrylovState *states;
  /// Work space of `KrylovKernels::roomBytes`, all zero at first.
  void *room;
  /// For a solve across ranks. If it is not null, a step only leaves each system's local sums here;
  /// once they are added over the ranks, `conclude` finishes the step.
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
