#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"
#include "sparse-mlir/Kernels/Solve/Square.h"

namespace sparse_mlir::kernels {

struct SquarePattern {
  /// The cost of one `find`.
  static constexpr int64_t kSearchWork = 8;

  explicit SquarePattern(const PatternView &pattern)
      : offsets(pattern.offsets), rows(pattern.rows), columns(pattern.columns),
        size(pattern.columnCount) {}

  /// The first row of the matrix that `row` is in.
  SPARSE_INLINE int64_t topOf(int64_t row) const { return row < size ? 0 : row - row % size; }
  SPARSE_INLINE int64_t placeOf(int64_t entry) const { return rows[entry] * size + columns[entry]; }

  /// The entry at a position, or -1.
  SPARSE_INLINE int64_t find(int64_t row, int64_t column) const {
    int64_t end = offsets[row + 1];
    int64_t entry =
        partitionPoint(offsets[row], end, [&](int64_t other) { return columns[other] < column; });
    return entry < end && columns[entry] == column ? entry : -1;
  }

  template <class T>
  SPARSE_INLINE T diagonal(const T *values, int64_t row) const {
    int64_t entry = find(row, row - topOf(row));
    return entry < 0 ? T{} : values[entry];
  }

  IndexArray offsets, rows, columns;
  int64_t size;
};

/// Whether an entry differs too much from its mirror. Only the later of each pair is tested.
template <class T>
struct IsAsymmetric {
  SquarePattern pattern;
  const T *values;
  IndexArray mirrors;
  double tolerance;

  SPARSE_INLINE bool operator()(int64_t entry) const {
    int64_t image = mirrors[entry];
    if (image > entry)
      return false;
    double gap = magnitudeOf(values[entry] - (image < 0 ? T{} : conjugate(values[image])));
    if (gap == 0)
      return false;
    int64_t row = pattern.rows[entry];
    int64_t imageRow = pattern.topOf(row) + pattern.columns[entry];
    return gap > tolerance * std::sqrt(magnitudeOf(pattern.diagonal(values, row))) *
                     std::sqrt(magnitudeOf(pattern.diagonal(values, imageRow)));
  }
};

template <class Loops>
struct CommonSquareKernels : SquareKernels {
  void findMirrors(Stream &stream, const PatternView &view, Array to) const override {
    SquarePattern pattern(view);
    IndexArray mirrors(to);
    auto pairUp = [=] SPARSE_DEVICE(int64_t entry) {
      int64_t row = pattern.rows[entry];
      int64_t top = pattern.topOf(row);
      int64_t imageRow = top + pattern.columns[entry];
      if (int64_t image = imageRow <= row ? pattern.find(imageRow, row - top) : -1; image >= 0) {
        mirrors.set(entry, image);
        mirrors.set(image, entry);
      }
    };
    Loops::forEach(stream, view.nnz, pairUp, SquarePattern::kSearchWork);
  }

  void checkFinite(Stream &stream, const SquareMatrices &matrices, Check check) const override {
    dispatch<SolvableTypes>(matrices.values.dtype,
                            [&]<class T>() { reportNotFinite<T>(stream, matrices, check); });
  }

  template <class T>
  static void reportNotFinite(Stream &stream, const SquareMatrices &matrices, Check check) {
    SquarePattern pattern(matrices.pattern);
    const T *values = matrices.values.as<T>();
    Loops::forEach(stream, matrices.pattern.nnz, [=] SPARSE_DEVICE(int64_t entry) {
      if (!isFinite(values[entry]))
        Loops::report(check, entry, pattern.placeOf(entry));
    });
  }

  template <class T>
  static IsAsymmetric<T> asymmetryTest(const SquareMatrices &matrices, Symmetry symmetry) {
    return {SquarePattern(matrices.pattern), matrices.values.as<T>(), symmetry.mirrors,
            symmetry.tolerance};
  }

  void checkHermitian(Stream &stream, const SquareMatrices &matrices, Symmetry symmetry,
                      Check check) const override {
    dispatch<SolvableTypes>(matrices.values.dtype, [&]<class T>() {
      reportAsymmetry(stream, matrices.pattern.nnz, asymmetryTest<T>(matrices, symmetry), check);
    });
  }

  template <class T>
  static void reportAsymmetry(Stream &stream, int64_t nnz, IsAsymmetric<T> isAsymmetric,
                              Check check) {
    Loops::forEach(stream, nnz, [=] SPARSE_DEVICE(int64_t entry) {
      if (isAsymmetric(entry))
        Loops::report(check, entry, isAsymmetric.pattern.placeOf(entry));
    });
  }

  bool areHermitian(Stream &stream, const SquareMatrices &matrices,
                    Symmetry symmetry) const override {
    return dispatch<SolvableTypes>(matrices.values.dtype, [&]<class T>() {
      return !Loops::any(stream, matrices.pattern.nnz, asymmetryTest<T>(matrices, symmetry));
    });
  }

  void findMagnitudes(Stream &stream, Array values, int64_t count,
                      void *magnitudes) const override {
    dispatch<SolvableTypes>(values.dtype, [&]<class T>() {
      measureEach(stream, values.as<T>(), count, static_cast<T *>(magnitudes));
    });
  }

  template <class T>
  static void measureEach(Stream &stream, const T *values, int64_t count, T *magnitudes) {
    Loops::forEach(stream, count, [=] SPARSE_DEVICE(int64_t entry) {
      magnitudes[entry] = fromComplex<T>({magnitudeOf(values[entry]), 0});
    });
  }

  void findConjugates(Stream &stream, Array values, int64_t count,
                      void *conjugates) const override {
    dispatch<TypeList<Complex<float>, Complex<double>>>(values.dtype, [&]<class T>() {
      conjugateEach(stream, values.as<T>(), count, static_cast<T *>(conjugates));
    });
  }

  template <class T>
  static void conjugateEach(Stream &stream, const T *values, int64_t count, T *conjugates) {
    Loops::forEach(stream, count, [=] SPARSE_DEVICE(int64_t entry) {
      conjugates[entry] = conjugate(values[entry]);
    });
  }
};

} // namespace sparse_mlir::kernels
