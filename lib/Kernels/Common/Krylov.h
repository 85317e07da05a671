// The steps of CG and BiCGSTAB. A device runs one for each system whose status is its `kNeeds`: it
// makes the step from the system's state, calls it with each element and that element's row, adds
// up what it returns in a fixed order, and gives the total to `finish`, if the step has that.
#pragma once

#include "sparse-mlir/Kernels/Krylov.h"
#include "sparse-mlir/Kernels/Numbers.h"

namespace sparse_mlir::kernels::krylov {

using Status = KrylovStatus;

template <class Step>
constexpr bool kHasSums = requires { &Step::finish; };

/// What a device does with the total of a step.
template <class Step>
SPARSE_INLINE void settle(const KrylovProblem &problem, KrylovState &state, KrylovSums sums) {
  if (problem.totals)
    problem.totals[&state - problem.states] = sums;
  else
    Step::finish(problem, state, sums);
}

template <class T>
struct Vectors {
  static constexpr Status kNeeds = Status::Running;

  SPARSE_INLINE Vectors(const KrylovProblem &problem, const KrylovState &state)
      : b(static_cast<const T *>(problem.rightSide)),
        jacobi(static_cast<const T *>(problem.inverseDiagonal)),
        x(static_cast<T *>(problem.estimate)), r(static_cast<T *>(problem.residual)),
        p(static_cast<T *>(problem.direction)), q(static_cast<T *>(problem.product)),
        shadow(static_cast<T *>(problem.shadow)), search(static_cast<T *>(problem.search)),
        t(static_cast<T *>(problem.secondProduct)), alpha(fromComplex<T>(state.alpha)),
        beta(fromComplex<T>(state.beta)), omega(fromComplex<T>(state.omega)) {}

  const T *b, *jacobi;
  T *x, *r, *p, *q, *shadow, *search, *t;
  T alpha, beta, omega;
};

/// Stops the system if the recurrence has met the tolerance or has run away, or if it `isLast`.
SPARSE_INLINE void judge(const KrylovProblem &problem, KrylovState &state, double squares,
                         bool isLast) {
  constexpr double kRunaway = 1e15;
  double residual = state.residual = std::sqrt(squares) / state.rightSideNorm;
  if (residual <= problem.tolerance)
    ++state.claims;
  else if (residual < kRunaway && !isLast)
    return;
  state.status = residual < kRunaway ? Status::Stopped : Status::Diverged;
}

/// A coefficient that is 0 or not finite stops the system, which then restarts.
template <class T>
SPARSE_INLINE Complex<double> quotient(KrylovState &state, Complex<double> a, Complex<double> b) {
  Complex<double> result = a / b;
  T rounded = fromComplex<T>(result);
  if (state.status == Status::Running && (!isFinite(rounded) || rounded == T{}))
    state.status = Status::Stopped;
  return result;
}

template <class T>
struct Measure : Vectors<T> {
  using Vectors<T>::Vectors;
  static constexpr Status kNeeds = Status::New;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    this->x[i] = this->p[i] = this->q[i] = T{};
    return {{}, magnitudeOf(this->b[i])};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &, KrylovState &state, KrylovSums sums) {
    constexpr int kLowestExponent = -1000;
    int exponent = 0;
    std::frexp(sums.squares, &exponent);
    state.scale = std::ldexp(1.0, exponent < kLowestExponent ? -kLowestExponent : -exponent);
    state.status = isFinite(sums.squares) ? Status::Stopped : Status::RightSideNotFinite;
  }
};

template <class T>
struct Restart : Vectors<T> {
  static constexpr Status kNeeds = Status::Stopped;

  SPARSE_INLINE Restart(const KrylovProblem &problem, const KrylovState &state)
      : Vectors<T>(problem, state), solution(static_cast<T *>(problem.solution)),
        scale(state.scale), unscale(1 / state.scale), conjugates(problem.conjugates != 0),
        starts(state.starts), followsBreakdown(state.starts > state.claims) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T residual = scaled(conjugates ? conjugate(this->b[i]) : this->b[i], scale) - this->q[i];
    T value = scaled(conjugates ? conjugate(this->x[i]) : this->x[i], unscale);
    solution[i] = value;
    this->r[i] = residual;
    this->p[i] = this->jacobi[row] * residual;
    // A solution that overflows spoils the sum.
    double squares = isFinite(value) ? squareOf(residual) : magnitudeOf(value);
    if (!this->shadow)
      return {dotOf(residual, this->p[i]), squares};
    this->search[i] = residual;
    this->shadow[i] = followsBreakdown ? noise(row) : residual;
    return {dotOf(this->shadow[i], residual), squares};
  }

  /// A vector that no structure of the matrix makes orthogonal to its residuals.
  SPARSE_INLINE T noise(int64_t row) const {
    uint64_t hash = (static_cast<uint64_t>(row) * 16 + starts) * 0x9E3779B97F4A7C15;
    hash = (hash ^ hash >> 32) * 0x9E3779B97F4A7C15;
    return fromComplex<T>({static_cast<double>(hash >> 40) * 0x1p-23 - 1, 0});
  }

  SPARSE_INLINE static Status verdict(const KrylovProblem &problem, const KrylovState &state) {
    constexpr int kMostStarts = 8;
    if (state.residual <= problem.tolerance)
      return Status::Solved;
    if (!isFinite(state.residual))
      return Status::Diverged;
    // If the recurrence is done again after a restart, the element type can do no better.
    bool isExhausted = state.iterations >= problem.mostIterations;
    if (state.claims > (isExhausted ? 0 : 1))
      return state.residual <= std::sqrt(problem.tolerance) ? Status::Solved : Status::Stalled;
    if (isExhausted)
      return Status::Exhausted;
    return state.starts == kMostStarts ? Status::BrokeDown : Status::Running;
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    double norm = std::sqrt(sums.squares);
    if (state.starts == 0)
      state.rightSideNorm = norm;
    state.residual = norm == 0 ? 0 : norm / state.rightSideNorm;
    state.rho = sums.dot;
    state.status = verdict(problem, state);
    ++state.starts;
  }

  T *solution;
  double scale, unscale;
  bool conjugates;
  int starts;
  bool followsBreakdown;
};

template <class T>
struct CgProject : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    return {{dotOf(this->p[i], this->q[i]).re, 0}, 0};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &, KrylovState &state, KrylovSums sums) {
    ++state.iterations;
    if (sums.dot.re <= 0 && state.rho.re > 0)
      state.status = Status::Indefinite;
    state.alpha = quotient<T>(state, {state.rho.re, 0}, sums.dot);
  }
};

template <class T>
struct CgAdvance : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T residual = this->r[i] - this->alpha * this->q[i];
    T preconditioned = this->jacobi[row] * residual;
    this->x[i] = this->x[i] + this->alpha * this->p[i];
    this->r[i] = residual;
    return {{dotOf(residual, preconditioned).re, 0}, squareOf(residual)};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    judge(problem, state, sums.squares, state.iterations >= problem.mostIterations);
    state.beta = quotient<T>(state, sums.dot, {state.rho.re, 0});
    state.rho = sums.dot;
  }
};

template <class T>
struct CgTurn : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    this->p[i] = this->jacobi[row] * this->r[i] + this->beta * this->p[i];
    return {};
  }
};

template <class T>
struct StabProject : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    return {dotOf(this->shadow[i], this->q[i]), 0};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &, KrylovState &state, KrylovSums sums) {
    ++state.iterations;
    state.alpha = quotient<T>(state, state.rho, sums.dot);
  }
};

template <class T>
struct StabHalve : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T residual = this->r[i] - this->alpha * this->q[i];
    this->x[i] = this->x[i] + this->alpha * this->p[i];
    this->r[i] = residual;
    this->p[i] = this->jacobi[row] * residual;
    return {{}, squareOf(residual)};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    judge(problem, state, sums.squares, false);
  }
};

template <class T>
struct StabWeigh : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    return {dotOf(this->t[i], this->r[i]), squareOf(this->t[i])};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &, KrylovState &state, KrylovSums sums) {
    state.omega = quotient<T>(state, sums.dot, {sums.squares, 0});
  }
};

template <class T>
struct StabAdvance : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    T residual = this->r[i] - this->omega * this->t[i];
    T left = this->shadow[i];
    this->x[i] = this->x[i] + this->omega * this->p[i];
    this->r[i] = residual;
    return {dotOf(left, residual), squareOf(residual)};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    judge(problem, state, sums.squares, state.iterations >= problem.mostIterations);
    state.beta = quotient<T>(state, sums.dot / state.rho * state.alpha, state.omega);
    state.rho = sums.dot;
  }
};

template <class T>
struct StabTurn : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T next = this->r[i] + this->beta * (this->search[i] - this->omega * this->q[i]);
    this->search[i] = next;
    this->p[i] = this->jacobi[row] * next;
    return {};
  }
};

/// `Sweeps` has the static functions `roomBytes(problem)` and `run<Step>(stream, problem)`.
template <class Sweeps>
struct CommonKernels : KrylovKernels {
  int64_t roomBytes(const KrylovProblem &problem) const override {
    return Sweeps::roomBytes(problem);
  }

  void run(Stream &stream, KrylovStep step, DType dtype,
           const KrylovProblem &problem) const override {
    choose(step, dtype, [&]<class Step>() { Sweeps::template run<Step>(stream, problem); });
  }

  void conclude(KrylovStep step, DType dtype, const KrylovProblem &problem) const override {
    choose(step, dtype, [&]<class Step>() {
      if constexpr (kHasSums<Step>)
        for (int64_t system = 0; system < problem.members * problem.columns; ++system)
          if (problem.states[system].status == Step::kNeeds)
            Step::finish(problem, problem.states[system], problem.totals[system]);
    });
  }

  template <class Body>
  static void choose(KrylovStep step, DType dtype, const Body &body) {
    dispatch<SolvableTypes>(dtype, [&]<class T>() {
      chooseAmong<Measure<T>, Restart<T>, CgProject<T>, CgAdvance<T>, CgTurn<T>, StabProject<T>,
                  StabHalve<T>, StabWeigh<T>, StabAdvance<T>, StabTurn<T>>(step, body);
    });
  }

  /// `Steps` are in the order of `KrylovStep`.
  template <class... Steps, class Body>
  static void chooseAmong(KrylovStep step, const Body &body) {
    int index = 0;
    ((index++ == static_cast<int>(step) ? body.template operator()<Steps>() : void()), ...);
  }
};

} // namespace sparse_mlir::kernels::krylov
