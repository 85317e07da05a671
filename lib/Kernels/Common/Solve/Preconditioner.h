#pragma once

#include "Square.h"
#include "sparse-mlir/Kernels/Solve/Preconditioner.h"

namespace sparse_mlir::kernels {

template <class Loops, class T>
struct Jacobi {
  /// A diagonal is weak if its row has an entry this many times its size.
  static constexpr double kWeak = 4;
  /// Added to exponents, so that zeroed memory is below them all.
  static constexpr int32_t kBias = 1 << 20;

  /// `1 / value`, but 0 for 0, and the type's largest power of two where it would overflow.
  SPARSE_INLINE static T inverseOf(T value) {
    T inverse = fromComplex<T>({1, 0}) / value;
    if (isFinite(inverse))
      return inverse;
    double largest = isFinite(fromComplex<T>({0x1p1023, 0})) ? 0x1p1023 : 0x1p127;
    return value == T{} ? T{} : fromComplex<T>({largest, 0});
  }

  SPARSE_INLINE static int32_t exponentOf(T value) {
    return value == T{} ? -kBias / 4 : std::ilogb(magnitudeOf(scaled(toComplex(value), 0.75)));
  }

  static int32_t *zeros(Stream &stream, int64_t count) {
    auto *words = stream.scratch<int32_t>(count);
    stream.setBytes(words, 0, count * static_cast<int64_t>(sizeof(int32_t)));
    return words;
  }

  static void invertDiagonal(Stream &stream, const SquareMatrices &matrices, bool mustBePositive,
                             Check check, T *inverses) {
    SquarePattern pattern(matrices.pattern);
    const T *values = matrices.values.as<T>();
    auto invert = [=] SPARSE_DEVICE(int64_t row) {
      T diagonal = pattern.diagonal(values, row);
      inverses[row] = inverseOf(diagonal);
      if (mustBePositive ? !(toComplex(diagonal).re > 0)
                         : pattern.offsets[row] == pattern.offsets[row + 1])
        Loops::report(check, row, row * pattern.size + row - pattern.topOf(row));
    };
    Loops::forEach(stream, matrices.pattern.rowCount, invert, SquarePattern::kSearchWork);
  }

  static bool hasWeakDiagonal(Stream &stream, const SquareMatrices &matrices, const T *inverses) {
    IndexArray rows(matrices.pattern.rows);
    const T *values = matrices.values.as<T>();
    return Loops::any(stream, matrices.pattern.nnz, [=] SPARSE_DEVICE(int64_t entry) {
      T inverse = inverses[rows[entry]];
      return inverse == T{} || !(magnitudeOf(values[entry] * inverse) <= kWeak);
    });
  }

  static void findRowScales(Stream &stream, const SquareMatrices &matrices, T *scales, T *weights) {
    IndexArray rows(matrices.pattern.rows);
    const T *values = matrices.values.as<T>();
    int32_t *largest = zeros(stream, matrices.pattern.rowCount);
    Loops::forEach(stream, matrices.pattern.nnz, [=] SPARSE_DEVICE(int64_t entry) {
      if (!(values[entry] == T{}))
        Loops::raise(largest[rows[entry]], kBias + exponentOf(values[entry]));
    });
    Loops::forEach(stream, matrices.pattern.rowCount, [=] SPARSE_DEVICE(int64_t row) {
      double size = largest[row] == 0 ? 1 : std::ldexp(1.0, largest[row] - kBias);
      scales[row] = inverseOf(fromComplex<T>({size, 0}));
      weights[row] = fromComplex<T>({1, 0});
    });
  }

  /// `a_ij a_ji / (a_ii a_jj)` is invariant under scaling. Where it is large, the row with the
  /// weaker diagonal gets the term; if both are about as weak, both do.
  static void findSchurTerms(Stream &stream, const SquareMatrices &matrices, const T *inverses,
                             const T *scales, T *terms) {
    SquarePattern pattern(matrices.pattern);
    const T *values = matrices.values.as<T>();
    auto findTerm = [=] SPARSE_DEVICE(int64_t entry) {
      auto strengthOf = [&](int64_t row) {
        return inverses[row] == T{} ? 0 : magnitudeOf(scales[row]) / magnitudeOf(inverses[row]);
      };
      int64_t row = pattern.rows[entry], top = pattern.topOf(row);
      int64_t other = top + pattern.columns[entry];
      double own = strengthOf(row), others = strengthOf(other);
      bool isToBlame = other != row && own < 1 && own <= kWeak * others;
      int64_t image = isToBlame ? pattern.find(other, row - top) : -1;
      T inverse = others > kWeak * own || others >= 1 ? inverses[other] : scales[other];
      terms[entry] = image < 0 ? T{} : values[image] * inverse * values[entry];
    };
    Loops::forEach(stream, matrices.pattern.nnz, findTerm, SquarePattern::kSearchWork);
  }

  /// The sum is not negated, as it would be in a Schur complement. That keeps the eigenvalues of a
  /// symmetric saddle-point system real, and BiCGSTAB often diverges on complex ones.
  static void replaceWeak(Stream &stream, int64_t rowCount, const T *sums, const T *scales,
                          T *inverses) {
    Loops::forEach(stream, rowCount, [=] SPARSE_DEVICE(int64_t row) {
      T inverse = inverseOf(sums[row]);
      if (isFinite(sums[row]) && !(inverse == T{}) &&
          (inverses[row] == T{} || magnitudeOf(sums[row] * inverses[row]) > 2))
        inverses[row] = inverse;
      else if (inverses[row] == T{})
        inverses[row] = scales[row];
    });
  }

  /// The diagonal's size may come from the units of the equations, of the unknowns, or of both. So
  /// the weights are its inverse to the power 0, 1/2 or 1: whichever leaves the entries smallest.
  static void chooseWeights(Stream &stream, const SquareMatrices &matrices, const T *inverses,
                            T *weights) {
    constexpr int kChoices = 3;
    // The power 1 is favoured, as it also undoes a penalty on the diagonal, which entries do not
    // show.
    constexpr int32_t kBitsInFavourOfAll = 1;
    SquarePattern pattern(matrices.pattern);
    const T *values = matrices.values.as<T>();
    int32_t *largest = zeros(stream, kChoices * (matrices.pattern.rowCount / pattern.size));
    Loops::forEach(stream, matrices.pattern.nnz, [=] SPARSE_DEVICE(int64_t entry) {
      int64_t row = pattern.rows[entry], top = pattern.topOf(row);
      int32_t ofRow = exponentOf(inverses[row]);
      int32_t ofColumn = exponentOf(inverses[top + pattern.columns[entry]]);
      int32_t exponent = kBias + exponentOf(values[entry]) + ofColumn;
      for (int halves = 0; halves < kChoices; ++halves)
        Loops::raise(largest[top / pattern.size * kChoices + halves],
                     exponent + (ofRow - ofColumn) * halves / 2);
    });
    Loops::forEach(stream, matrices.pattern.rowCount, [=] SPARSE_DEVICE(int64_t row) {
      const int32_t *own = largest + row / pattern.size * kChoices;
      int halves = own[0] < own[1] ? 0 : 1;
      double root = std::ldexp(1.0, exponentOf(inverses[row]) * halves / 2);
      weights[row] =
          own[2] <= own[halves] + kBitsInFavourOfAll ? inverses[row] : fromComplex<T>({root, 0});
    });
  }
};

template <class Loops>
struct CommonPreconditionerKernels : PreconditionerKernels {
  void invertDiagonal(Stream &stream, const SquareMatrices &matrices, bool mustBePositive,
                      Check check, void *inverses) const override {
    dispatch<SolvableTypes>(matrices.values.dtype, [&]<class T>() {
      Jacobi<Loops, T>::invertDiagonal(stream, matrices, mustBePositive, check,
                                       static_cast<T *>(inverses));
    });
  }

  bool hasWeakDiagonal(Stream &stream, const SquareMatrices &matrices,
                       const void *inverses) const override {
    return dispatch<SolvableTypes>(matrices.values.dtype, [&]<class T>() {
      return Jacobi<Loops, T>::hasWeakDiagonal(stream, matrices, static_cast<const T *>(inverses));
    });
  }

  void findSchurTerms(Stream &stream, const SquareMatrices &matrices,
                      const DiagonalScales &diagonals, void *terms) const override {
    dispatch<SolvableTypes>(matrices.values.dtype, [&]<class T>() {
      auto *scales = static_cast<T *>(diagonals.rowScales);
      Jacobi<Loops, T>::findRowScales(stream, matrices, scales,
                                      static_cast<T *>(diagonals.weights));
      Jacobi<Loops, T>::findSchurTerms(stream, matrices,
                                       static_cast<T *>(diagonals.inverseDiagonal), scales,
                                       static_cast<T *>(terms));
    });
  }

  void guardDiagonal(Stream &stream, const SquareMatrices &matrices, const void *sums,
                     const DiagonalScales &diagonals) const override {
    dispatch<SolvableTypes>(matrices.values.dtype, [&]<class T>() {
      auto *inverses = static_cast<T *>(diagonals.inverseDiagonal);
      Jacobi<Loops, T>::replaceWeak(stream, matrices.pattern.rowCount, static_cast<const T *>(sums),
                                    static_cast<T *>(diagonals.rowScales), inverses);
      Jacobi<Loops, T>::chooseWeights(stream, matrices, inverses,
                                      static_cast<T *>(diagonals.weights));
    });
  }
};

} // namespace sparse_mlir::kernels
