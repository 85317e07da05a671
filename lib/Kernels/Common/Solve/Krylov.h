// The steps of CG and BiCGSTAB; `KrylovStep` gives their formulas. For each system whose status is
// a step's `kNeeds`, a device constructs the step, calls it with each element and that element's
// row, adds up the results in a fixed order, and passes the total to `finish`, if there is one.
#pragma once

#include "Gmres.h"

namespace sparse_mlir::kernels::krylov {

template <class Step>
constexpr bool kHasSums = requires { &Step::finish; };

/// Finishes a step with its total; or, in a solve across ranks, leaves the total for the host.
template <class Step>
SPARSE_INLINE void settle(const KrylovProblem &problem, KrylovState &state, KrylovSums sums) {
  if (problem.totals)
    problem.totals[&state - problem.states] = sums;
  else
    Step::finish(problem, state, sums);
}

template <class T>
struct CgProject : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    return {{dotOf(this->p[i], this->q[i]).re, 0}, {}};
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
    return {{dotOf(residual, preconditioned).re, 0}, this->squaresOf(residual, preconditioned)};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    watch(problem, state, sums.norms, state.iterations >= problem.mostIterations);
    if (problem.preconditioned)
      return;
    state.beta = quotient<T>(state, sums.dot, {state.rho.re, 0});
    state.rho = sums.dot;
  }
};

template <class T>
struct CgWeigh : Vectors<T> {
  SPARSE_INLINE CgWeigh(const KrylovProblem &problem, const KrylovState &state)
      : Vectors<T>(problem, state), z(static_cast<const T *>(problem.preconditioned)) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    return {{dotOf(this->r[i], z[i]).re, 0}, {}};
  }

  /// A round starts with a `rho` of 0.
  SPARSE_INLINE static void finish(const KrylovProblem &, KrylovState &state, KrylovSums sums) {
    state.beta = state.rho.re == 0 ? Complex<double>{} : quotient<T>(state, sums.dot, state.rho);
    state.rho = sums.dot;
  }

  const T *z;
};

template <class T>
struct CgTurn : Vectors<T> {
  SPARSE_INLINE CgTurn(const KrylovProblem &problem, const KrylovState &state)
      : Vectors<T>(problem, state), z(static_cast<const T *>(problem.preconditioned)) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    this->p[i] = (z ? z[i] : this->jacobi[row] * this->r[i]) + this->beta * this->p[i];
    return {};
  }

  const T *z;
};

template <class T>
struct StabProject : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t) const {
    return {dotOf(this->shadow[i], this->q[i]), {}};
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
    return {{}, this->squaresOf(residual, this->rowScales[row] * residual)};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    watch(problem, state, sums.norms, false);
  }
};

template <class T>
struct StabWeigh : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T step = this->weighted(this->t[i], row);
    return {dotOf(step, this->weighted(this->r[i], row)), {0, squareOf(step)}};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &, KrylovState &state, KrylovSums sums) {
    state.omega = quotient<T>(state, sums.dot, {sums.norms.plain, 0});
  }
};

template <class T>
struct StabAdvance : Vectors<T> {
  using Vectors<T>::Vectors;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T residual = this->r[i] - this->omega * this->t[i];
    T left = this->shadow[i];
    this->x[i] = this->x[i] + this->omega * this->p[i];
    this->r[i] = residual;
    return {dotOf(left, residual), this->squaresOf(residual, this->rowScales[row] * residual)};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    watch(problem, state, sums.norms, state.iterations >= problem.mostIterations);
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
      chooseAmong<Measure<T>, Correct<T>, Judge<T>, Restart<T>, Deliver<T>, CgProject<T>,
                  CgAdvance<T>, CgWeigh<T>, CgTurn<T>, StabProject<T>, StabHalve<T>, StabWeigh<T>,
                  StabAdvance<T>, StabTurn<T>, GmresOrthogonalize<T>, GmresTurn<T>, GmresCombine<T>,
                  GmresAdvance<T>>(step, body);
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
