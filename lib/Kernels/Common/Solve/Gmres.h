// The steps of restarted GMRES, preconditioned from the right. It minimises the residual under the
// weights of the rows, so its basis holds weighted vectors.
#pragma once

#include "KrylovRounds.h"

namespace sparse_mlir::kernels::krylov {

/// One system's Hessenberg matrix, which Givens rotations make triangular as it grows.
struct Projection {
  using Number = Complex<double>;

  SPARSE_INLINE Projection(const KrylovProblem &problem, const KrylovState &state)
      : cosines(problem.projections +
                (&state - problem.states) * KrylovProblem::projectionSize(problem.basisRoom)),
        sines(cosines + problem.basisRoom + 1), rightSide(sines + problem.basisRoom + 1),
        triangle(rightSide + problem.basisRoom + 1) {}

  SPARSE_INLINE Number *column(int64_t index) const { return triangle + index * (index + 1) / 2; }

  SPARSE_INLINE static double modulusOf(Number value) { return std::hypot(value.re, value.im); }

  /// Rotates a new column, which has `below` under its diagonal. False if it depends on the
  /// earlier ones, to the precision `epsilon`.
  SPARSE_INLINE bool append(int64_t index, double below, double epsilon) const {
    Number *own = column(index);
    double size = below;
    for (int64_t row = 0; row < index; ++row) {
      Number upper = conjugate(cosines[row]) * own[row] + sines[row] * own[row + 1];
      own[row + 1] = cosines[row] * own[row + 1] - sines[row] * own[row];
      own[row] = upper;
      size += magnitudeOf(upper);
    }
    double diagonal = std::hypot(modulusOf(own[index]), below);
    if (!(diagonal > epsilon * size) || !isFinite(diagonal))
      return false;
    cosines[index] = own[index] / Number{diagonal, 0};
    sines[index] = {below / diagonal, 0};
    own[index] = {diagonal, 0};
    rightSide[index + 1] = -(sines[index] * rightSide[index]);
    rightSide[index] = conjugate(cosines[index]) * rightSide[index];
    return true;
  }

  /// Turns the first `count` elements of the right side into the coefficients of the basis.
  SPARSE_INLINE void solve(int64_t count) const {
    for (int64_t index = count - 1; index >= 0; --index) {
      const Number *own = column(index);
      Number coefficient = rightSide[index] = rightSide[index] / own[index];
      for (int64_t row = 0; row < index; ++row)
        rightSide[row] = rightSide[row] - own[row] * coefficient;
    }
  }

  Number *cosines, *sines, *rightSide, *triangle;
};

template <class T>
struct Basis : Vectors<T> {
  SPARSE_INLINE Basis(const KrylovProblem &problem, const KrylovState &state)
      : Vectors<T>(problem, state), first(static_cast<T *>(problem.basis)),
        stride(problem.members * problem.size * problem.columns),
        newest(first + state.gmres.newest * stride),
        size(state.gmres.firstNorm / (Vectors<T>::kIsNarrow ? 1 : this->weightedUnit)) {}

  /// For an element of a unit vector. Directions are as large as the residual, and so in range.
  SPARSE_INLINE T directionOf(T element, int64_t row) const {
    return this->jacobi[row] * (scaled(element, size) / this->weights[row]);
  }

  T *first;
  int64_t stride;
  T *newest;
  double size;
};

/// Takes the last component that was found out of the newest vector, and finds the next. The last
/// time it compares that vector with itself.
template <class T>
struct GmresOrthogonalize : Basis<T> {
  SPARSE_INLINE GmresOrthogonalize(const KrylovProblem &problem, const KrylovState &state)
      : Basis<T>(problem, state), next(this->first + state.gmres.compared * this->stride),
        source(state.gmres.compared > 0  ? nullptr
               : state.gmres.newest == 0 ? this->r
                                         : this->q),
        shrink(state.gmres.newest == 0 ? 1 : 1 / state.gmres.firstNorm),
        isLast(next == this->newest) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T element = source ? scaled(this->weighted(source[i], row), shrink)
                       : this->newest[i] - this->alpha * next[i - this->stride];
    T other = isLast ? element : next[i];
    this->newest[i] = element;
    return {dotOf(other, element), {}};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    GmresState &gmres = state.gmres;
    Projection projection(problem, state);
    if (gmres.compared < gmres.newest) {
      state.alpha = projection.column(gmres.newest - 1)[gmres.compared++] = sums.dot;
      return;
    }
    gmres.lastNorm = std::sqrt(sums.dot.re);
    gmres.compared = 0;
    if (gmres.newest > 0)
      return extend(problem, state, projection);
    gmres.firstNorm = gmres.lastNorm;
    projection.rightSide[0] = {1, 0};
    if (gmres.firstNorm > 0 && isFinite(gmres.firstNorm))
      gmres.newest = 1;
    else
      state.status = Status::Stopped;
  }

  /// Adds the newest vector to the basis, or ends the cycle.
  SPARSE_INLINE static void extend(const KrylovProblem &problem, KrylovState &state,
                                   const Projection &projection) {
    // The norms that decide are others than the one that a cycle knows, so it aims lower.
    constexpr double kMargin = 0.5;
    constexpr double kLeastRoundings = 16;
    constexpr double kLittleGain = 0.125, kNoGain = 0.999;
    GmresState &gmres = state.gmres;
    ++state.iterations;
    bool isNew = projection.append(gmres.newest - 1, gmres.lastNorm, problem.epsilon);
    gmres.used = gmres.newest - (isNew ? 0 : 1);
    double left = Projection::modulusOf(projection.rightSide[gmres.used]);
    double goal =
        std::fmax(kMargin * state.target / state.residual, kLeastRoundings * problem.epsilon);
    int64_t length = gmres.length(problem.longestCycle);
    if (isNew && left > goal && gmres.used < length && state.iterations < problem.mostIterations) {
      ++gmres.newest;
      return;
    }
    bool mayGrow = gmres.used == length && length < problem.longestCycle;
    gmres.doublings += mayGrow && left > kLittleGain ? 1 : 0;
    gmres.isStuck = !mayGrow && left > kNoGain;
    gmres.newest = 0;
    projection.solve(gmres.used);
    state.status = Status::Paused;
  }

  const T *next, *source;
  double shrink;
  bool isLast;
};

template <class T>
struct GmresTurn : Basis<T> {
  SPARSE_INLINE GmresTurn(const KrylovProblem &problem, const KrylovState &state)
      : Basis<T>(problem, state), shrink(1 / state.gmres.lastNorm) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T &element = this->newest[i - this->stride];
    element = scaled(element, shrink);
    this->p[i] = this->directionOf(element, row);
    return {};
  }

  double shrink;
};

template <class T>
struct GmresCombine : Basis<T> {
  static constexpr Status kNeeds = Status::Paused;
  static constexpr bool kVectorises = false;

  SPARSE_INLINE GmresCombine(const KrylovProblem &problem, const KrylovState &state)
      : Basis<T>(problem, state), coefficients(Projection(problem, state).rightSide),
        count(state.gmres.used) {}

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T sum{};
    for (int64_t index = 0; index < count; ++index)
      sum = sum + fromComplex<T>(coefficients[index]) * this->first[index * this->stride + i];
    this->p[i] = this->directionOf(sum, row);
    return {};
  }

  const Complex<double> *coefficients;
  int64_t count;
};

template <class T>
struct GmresAdvance : Vectors<T> {
  using Vectors<T>::Vectors;
  static constexpr Status kNeeds = Status::Paused;
  static constexpr bool kVectorises = false;

  SPARSE_INLINE KrylovSums operator()(int64_t i, int64_t row) const {
    T residual = this->r[i] - this->q[i];
    this->x[i] = this->x[i] + this->p[i];
    this->r[i] = residual;
    return {{}, this->squaresOf(residual, this->rowScales[row] * residual)};
  }

  SPARSE_INLINE static void finish(const KrylovProblem &problem, KrylovState &state,
                                   KrylovSums sums) {
    state.status = Status::Running;
    state.gmres.stuckRounds += state.gmres.isStuck;
    watch(problem, state, sums.norms,
          state.gmres.isStuck || state.iterations >= problem.mostIterations);
  }
};

} // namespace sparse_mlir::kernels::krylov
