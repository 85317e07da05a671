// The steps that begin and end a round of any Krylov method, and when a system has converged.
#pragma once

#include "sparse-mlir/Kernels/Solve/Krylov.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"

namespace sparse_mlir::kernels::krylov {

using Status = KrylovStatus;

template <class T>
struct Vectors {
  static constexpr Status kNeeds = Status::Running;
  static constexpr bool kSumsImaginaryParts = kIsComplex<T>;
  /// Whether a CPU's vector lanes gain enough to repay compiling the step for them.
  static constexpr bool kVectorises = !kIsComplex<T>;

  SPARSE_INLINE Vectors(const KrylovProblem &problem, const KrylovState &state)
      : b(static_cast<const T *>(problem.rightSide)),
        jacobi(static_cast<const T *>(problem.inverseDiagonal)),
        rowScales(static_cast<const T *>(problem.rowScales)),
        weights(state.weighsByRowScales ? rowScales : static_cast<const T *>(problem.weights)),
        solution(static_cast<T *>(problem.solution)), x(static_cast<T *>(problem.correction)),
        r(static_cast<T *>(problem.residual)), p(static_cast<T *>(problem.direction)),
        q(static_cast<T *>(problem.product)), shadow(static_cast<T *>(problem.shadow)),
        search(static_cast<T *>(problem.search)), t(static_cast<T *>(problem.secondProduct)),
        alpha(fromComplex<T>(state.alpha)), beta(fromComplex<T>(state.beta)),
        omega(fromComplex<T>(state.omega)), units(state.units),
        weightedUnit(state.weighsByRowScales ? units.scaled : state.weightedUnit) {}

  /// Squares are taken in 64 bits, where those of narrower values are in range as they are.
  SPARSE_INLINE static T inUnits(T value, double unit) {
    if constexpr (kIsNarrow)
      return value;
    else
      return scaled(value, unit);
  }

  SPARSE_INLINE KrylovNorms squaresOf(T residual, T scaledResidual) const {
    return {squareOf(inUnits(scaledResidual, units.scaled)),
            squareOf(inUnits(residual, units.plain))};
  }

  SPARSE_INLINE T weighted(T residual, int64_t row) const {
    return inUnits(weights[row] * residual, weightedUnit);
  }

  static constexpr bool kIsNarrow = std::is_same_v<T, float> || std::is_same_v<T, Complex<float>>;

  const T *b, *jacobi, *rowScales, *weights;
  T *solution, *x, *r, *p, *q, *shadow, *search, *t;
  T alpha, beta, omega;
  KrylovNorms units;
  double weightedUnit;
};

/// `a / b` as a coefficient. 0 or a value that is not finite is a breakdown, which ends the round.
template <class T>
SPARSE_INLINE Complex<double> quotient(KrylovState &state, Complex<double> a, Complex<double> b) {
  Complex<double> result = a / b;
  T rounded = fromComplex<T>(result);
  if (state.status == Status::Running && (!isFinite(rounded) || rounded == T{}))
    state.status = Status::Stopped;
  return result;
}

/// A guess is the correction of a round of its own, after the one that judges 0.
SPARSE_INLINE bool isAtGuess(const KrylovProblem &problem, const KrylovState &state) {
  return problem.guess && state.rounds == 1;
}

/// Turns squared norms into relative residuals, and stores the larger in the state.
SPARSE_INLINE KrylovNorms relativeResiduals(KrylovState &state, KrylovNorms squares) {
  auto share = [](double part, double whole) { return part == 0 ? 0 : std::sqrt(part) / whole; };
  KrylovNorms shares{share(squares.scaled, state.rightSide.scaled),
                     share(squares.plain, state.rightSide.plain)};
  state.residual =
      shares.plain > shares.scaled || std::isnan(shares.plain) ? shares.plain : shares.scaled;
  return shares;
}

/// Ends the round if the recurrence has converged or blown up, or if this iteration `isLast`.
SPARSE_INLINE void watch(const KrylovProblem &problem, KrylovState &state, KrylovNorms squares,
                         bool isLast) {
  constexpr double kRunaway = 1e15;
  constexpr int kMostRunaways = 4;
  KrylovNorms shares = relativeResiduals(state, squares);
  if (!(shares.scaled < kRunaway || shares.plain < kRunaway)) {
    // BiCGSTAB may succeed with another shadow residual. CG would only repeat itself.
    bool triesAgain = problem.shadow && !isLast && ++state.runaways < kMostRunaways;
    state.status = triesAgain ? Status::Stopped : Status::Diverged;
    state.ending = KrylovEnding::Runaway;
  } else if (state.residual <= state.target || shares.scaled <= state.leastResidual) {
    ++state.claims;
    state.ending = KrylovEnding::Claim;
    state.status = Status::Stopped;
  } else if (isLast) {
    state.status = Status::Stopped;
  }
}

/// Chooses the scale factors from three sizes: of the right side, of the solution as the row scales
/// predict it, and of the smallest row.
template <class T>
struct Measure : Vectors<T> {
  using Vectors<T>::Vectors;
  static constexpr Status kNeeds = Status::New;
  static constexpr bool kSumsImaginaryParts = true;
  /// Terms are scaled down by this, so that no sum of finite terms overflows.
  static constexpr double kShrink = 0x1p-42;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    this->solution[i] = this->p[i] = this->q[i] = T{};
    double size = shrunk(this->b[i]);
    return {{size * magnitudeOf(this->weights[row]), shrunk(this->rowScales[row])},
            {size * magnitudeOf(this->rowScales[row]), size}};
  }

  SPARSE_INLINE static double shrunk(T value) {
    return magnitudeOf(scaled(toComplex(value), kShrink));
  }

  SPARSE_INLINE static double powerOfTwo(double exponent) {
    constexpr double kWidest = 1000;
    return std::ldexp(1.0, static_cast<int>(std::fmin(std::fmax(exponent, -kWidest), kWidest)));
  }

  SPARSE_INLINE static double exponentOf(double sum) {
    constexpr double kLeastSum = 0x1p-1074;
    return std::logb(std::fmax(sum, kLeastSum)) - std::logb(kShrink);
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    if (!isFinite(sums.norms.plain) || !isFinite(sums.norms.scaled)) {
      state.scale = NAN;
      state.status = problem.letsNanFlow          ? Status::Converged
                     : isFinite(sums.norms.plain) ? Status::Overflowed
                                                  : Status::RightSideNotFinite;
      return;
    }
    double given = exponentOf(sums.norms.plain), solved = exponentOf(sums.norms.scaled);
    double least = solved - std::fmax(exponentOf(sums.dot.im), 0.0);
    state.scale = powerOfTwo(-(least + std::fmax(given, solved)) / 2);
    double shift = std::logb(state.scale);
    state.units = {powerOfTwo(-solved - shift), powerOfTwo(-given - shift)};
    state.weightedUnit = powerOfTwo(-exponentOf(sums.dot.re) - shift);
    state.status = Status::Corrected;
  }
};

template <class T>
struct Correct : Vectors<T> {
  static constexpr Status kNeeds = Status::Stopped;

  SPARSE_INLINE Correct(const KrylovProblem &problem, const KrylovState &state)
      : Vectors<T>(problem, state), isLost(state.ending == KrylovEnding::Runaway),
        step(isAtGuess(problem, state) ? static_cast<const T *>(problem.guess) : this->x),
        scale(isAtGuess(problem, state) ? state.scale : 1) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    T given = step[i];
    T total = this->solution[i] + (isLost ? T{} : scaled(given, scale));
    this->solution[i] = total;
    this->p[i] = fromComplex<T>({magnitudeOf(total), 0});
    return {{magnitudeOf(given), 0}, {isFinite(given) ? 0.0 : 1.0, magnitudeOf(total)}};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    state.change = sums.dot.re / sums.norms.plain;
    bool isBadGuess = isAtGuess(problem, state) && sums.norms.scaled > 0;
    state.status = isBadGuess ? Status::GuessNotFinite : Status::Corrected;
  }

  bool isLost;
  const T *step;
  double scale;
};

/// Judges by the true residual. No solution can beat a few roundings of `|A| |x|`, so that much of
/// each equation's residual is *excused*. That would also excuse an inconsistent system once its
/// `x` had grown enough, so `x` must have stopped changing, and must leave a smaller residual than
/// 0 does.
template <class T>
struct Judge : Vectors<T> {
  static constexpr Status kNeeds = Status::Corrected;
  static constexpr bool kSumsImaginaryParts = true;

  SPARSE_INLINE Judge(const KrylovProblem &problem, const KrylovState &state)
      : Vectors<T>(problem, state), scale(state.scale),
        excuse(isExcused(state) ? kRoundings * problem.epsilon : 0) {
    this->weights = static_cast<const T *>(problem.weights);
    this->weightedUnit = state.weightedUnit;
  }

  SPARSE_INLINE static bool isExcused(const KrylovState &state) {
    constexpr double kSettledChange = 0x1p-7;
    return state.rounds >= KrylovProblem::kFirstRoundWithTerms &&
           state.ending == KrylovEnding::Claim && state.change <= kSettledChange;
  }

  /// The residual is taken in 64 bits, so that it shows what scaling the right side lost to
  /// underflow.
  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    Complex<double> wide = scaled(toComplex(this->b[i]), scale) - toComplex(this->q[i]);
    double size = kIsComplex<T> ? std::hypot(wide.re, wide.im) : std::fabs(wide.re);
    double excused = excuse == 0 ? 0 : excuse * magnitudeOf(this->r[i]);
    double excess = size <= excused && isFinite(excused) ? 0 : size - excused;
    this->r[i] = fromComplex<T>(wide);
    Complex<double> rowScale = toComplex(this->rowScales[row]);
    double modulus = kIsComplex<T> ? std::hypot(rowScale.re, rowScale.im) : rowScale.re;
    double weighted = excess * magnitudeOf(this->weights[row]) * this->weightedUnit;
    KrylovNorms units = Vectors<T>::kIsNarrow ? KrylovNorms{1, 1} : this->units;
    return {{squareOf(size * modulus * units.scaled), squareOf(weighted)},
            {squareOf(excess * modulus * units.scaled), squareOf(excess * units.plain)}};
  }

  SPARSE_INLINE static Status verdict(const KrylovProblem &problem, const KrylovState &state) {
    constexpr int kMostClaims = 6;
    constexpr int kMostStuckRounds = 2;
    constexpr int kMostRounds = 12;
    if (state.residual <= problem.tolerance)
      return Status::Converged;
    if (!isFinite(state.residual))
      return Status::Diverged;
    if (state.iterations >= problem.mostIterations)
      return Status::Exhausted;
    if (state.claims == kMostClaims)
      return Status::Stalled;
    if (state.gmres.stuckRounds == kMostStuckRounds)
      return Status::Stagnated;
    return state.rounds == kMostRounds ? Status::BrokeDown : Status::Unfinished;
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    if (state.rounds == 0) {
      state.rightSide = {std::sqrt(sums.norms.scaled), std::sqrt(sums.norms.plain)};
      state.weightedRightSide = std::sqrt(sums.dot.im);
    }
    double unexcused = std::sqrt(sums.dot.re) / state.rightSide.scaled;
    // The weights are a guess. Row scales replace them after a blow-up, or if small rows lag
    // behind.
    constexpr double kNeglect = 64;
    KrylovNorms shares = relativeResiduals(state, sums.norms);
    state.weighsByRowScales = state.runaways % 2 == 1 || shares.scaled > kNeglect * shares.plain;
    if (unexcused >= 1 && unexcused > state.residual)
      state.residual = unexcused;
    // Rows of intermediate size can be invisible in both norms. If the weighted norm shows such a
    // residual, the next round iterates to full precision.
    constexpr double kHidden = 16;
    double weighted = std::sqrt(sums.dot.im) / state.weightedRightSide;
    bool isHidden = state.residual <= problem.tolerance && weighted > kHidden * problem.tolerance;
    state.residual = isHidden ? weighted : state.residual;
    state.target = isHidden ? 0 : problem.tolerance;
    state.leastResidual = problem.epsilon * unexcused;
    // From that far off, half of the digits would go into undoing the guess.
    state.dropsGuess = isAtGuess(problem, state) && !(squareOf(unexcused) * problem.epsilon < 1);
    if (state.dropsGuess) {
      state.residual = 1;
      state.leastResidual = problem.epsilon;
      state.weighsByRowScales = 0;
    }
    state.status = verdict(problem, state);
    ++state.rounds;
    if (state.status == Status::Unfinished && isAtGuess(problem, state))
      state.status = Status::Stopped;
  }

  static constexpr double kRoundings = 4;

  double scale;
  double excuse;
};

template <class T>
struct Restart : Vectors<T> {
  static constexpr Status kNeeds = Status::Unfinished;

  SPARSE_INLINE Restart(const KrylovProblem &problem, const KrylovState &state)
      : Vectors<T>(problem, state), rounds(state.rounds),
        followsBreakdown(state.rounds > state.claims + (problem.guess ? 2 : 1)),
        dropsGuess(state.dropsGuess != 0), scale(state.scale) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    if (dropsGuess) {
      this->solution[i] = T{};
      this->r[i] = scaled(this->b[i], scale);
    }
    T residual = this->r[i];
    T direction = this->jacobi[row] * residual;
    this->x[i] = T{};
    this->p[i] = direction;
    if (!this->shadow)
      return {dotOf(residual, direction), {}};
    // The shadow residual carries the weights for both sides of its inner products.
    T weight = this->weights[row];
    T shadow = conjugate(weight) *
               (followsBreakdown ? noise(row) : scaled(weight * residual, this->weightedUnit));
    this->search[i] = residual;
    this->shadow[i] = shadow;
    return {dotOf(shadow, residual), {}};
  }

  /// A pseudo-random shadow, which no structure of the matrix makes orthogonal to the residuals.
  SPARSE_INLINE T noise(int64_t row) const {
    uint64_t hash = (static_cast<uint64_t>(row) * 16 + rounds) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
    return fromComplex<T>({static_cast<double>(static_cast<int32_t>(hash >> 40)) * 0x1p-23 - 1, 0});
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    state.rho = problem.preconditioned ? Complex<double>{} : sums.dot;
    state.ending = KrylovEnding::CutShort;
    state.status = Status::Running;
  }

  int rounds;
  bool followsBreakdown, dropsGuess;
  double scale;
};

template <class T>
struct Deliver : Vectors<T> {
  static constexpr Status kNeeds = Status::Converged;

  SPARSE_INLINE Deliver(const KrylovProblem &problem, const KrylovState &state)
      : Vectors<T>(problem, state), unscale(1 / state.scale) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    T value = scaled(this->solution[i], unscale);
    this->solution[i] = value;
    return {{isFinite(value) ? 0.0 : 1.0, 0}, {}};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    state.status = sums.dot.re == 0 || problem.letsNanFlow ? Status::Solved : Status::Overflowed;
  }

  double unscale;
};

} // namespace sparse_mlir::kernels::krylov
