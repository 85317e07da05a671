#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Solve/IncompleteLu.h"
#include "sparse-mlir/Kernels/Solve/Numbers.h"

namespace sparse_mlir::kernels {

template <class T>
struct FactorRow {
  static constexpr bool kIsUpper = false;

  SPARSE_INLINE void operator()(int64_t row, int64_t) const {
    const T *values = static_cast<const T *>(matrix.values.data);
    int64_t first = matrix.offsets[row], end = matrix.offsets[row + 1];
    T pivot{};
    double largest = 0;
    for (int64_t entry = first; entry < end; ++entry) {
      factors[entry] = values[entry];
      largest = std::fmax(largest, magnitudeOf(values[entry]));
      if (matrix.unknownOf(entry) == row)
        pivot = scaled(values[entry], 1 + shift);
    }
    double terms = magnitudeOf(pivot);
    for (int64_t entry = first; entry < end && matrix.unknownOf(entry) < row; ++entry)
      if (matrix.unknownOf(entry) >= 0) {
        T term = eliminate(row, entry);
        pivot = pivot - term;
        terms += magnitudeOf(term);
      }
    constexpr double kCancelled = 0x1p-20;
    if (mustBePositive)
      pivot =
          fromComplex<T>({toComplex(pivot).re > kCancelled * terms ? toComplex(pivot).re : 0, 0});
    else if (magnitudeOf(pivot) <= kCancelled * terms)
      pivot = fromComplex<T>({terms > 0 ? terms : largest, 0});
    inversePivots[row] = isFinite(pivot) ? fromComplex<T>({1, 0}) / pivot : pivot;
  }

  /// Subtracts a multiple of the row that `entry` points to, and gives what is due to the pivot.
  /// It walks the shorter of the two rows, as the other may be a hub's.
  SPARSE_INLINE T eliminate(int64_t row, int64_t entry) const {
    int64_t other = matrix.unknownOf(entry);
    T multiplier = factors[entry] * inversePivots[other];
    int64_t first = matrix.lowerBound(other, other + 1), end = matrix.offsets[other + 1];
    bool walksOwn = matrix.offsets[row + 1] - entry < end - first;
    if (walksOwn) {
      first = entry + 1;
      end = matrix.offsets[row + 1];
    }
    for (int64_t walked = first; walked < end; ++walked) {
      int64_t unknown = matrix.unknownOf(walked);
      int64_t found = matrix.find(walksOwn ? other : row, unknown);
      if (found < 0 || unknown == row)
        continue;
      T &target = factors[walksOwn ? walked : found];
      target = target - multiplier * factors[walksOwn ? found : walked];
    }
    int64_t mirror = matrix.find(other, row);
    return mirror < 0 ? T{} : multiplier * factors[mirror];
  }

  OwnRows matrix;
  T *factors, *inversePivots;
  double shift;
  bool mustBePositive;
};

template <class T, bool kUpper>
struct SubstituteRow {
  static constexpr bool kIsUpper = kUpper;

  /// The terms come from the outside in, so that the newest unknown is needed last.
  SPARSE_INLINE void operator()(int64_t row, int64_t column) const {
    const T *values = static_cast<const T *>(factors.values.data);
    int64_t first = factors.offsets[row], end = factors.offsets[row + 1];
    int64_t place = row * columns + column;
    T sum = kUpper ? T{} : rhs[place];
    // Keep this loop counted: nvcc 13.0 ran one that tested `entry` against both ends only once.
    for (int64_t taken = 0; taken < end - first; ++taken) {
      int64_t entry = kUpper ? end - 1 - taken : first + taken;
      int64_t unknown = factors.unknownOf(entry);
      if (kUpper ? unknown <= row : unknown >= row)
        break;
      if (factors.owns(unknown))
        sum = sum - values[entry] * result[unknown * columns + column];
    }
    result[place] = kUpper ? result[place] + inversePivots[row] * sum : inversePivots[row] * sum;
  }

  OwnRows factors;
  const T *inversePivots, *rhs;
  T *result;
  int64_t columns;
};

/// `Levels::run(stream, matrix, schedule, columns, body)` calls `body(row, column)` for all, and
/// for each row after those that it needs.
template <class Loops, class Levels>
struct CommonIncompleteLuKernels : IncompleteLuKernels {
  bool factor(Stream &stream, const OwnRows &matrix, const LevelSchedule &lower, double shift,
              bool mustBePositive, void *factors, void *inversePivots) const override {
    return dispatch<SolvableTypes>(matrix.values.dtype, [&]<class T>() {
      FactorRow<T> body{matrix, static_cast<T *>(factors), static_cast<T *>(inversePivots), shift,
                        mustBePositive};
      Levels::run(stream, matrix, lower, 1, body);
      return areFinite(stream, body.inversePivots, matrix.size) &&
             areFinite(stream, body.factors, matrix.nnz);
    });
  }

  template <class T>
  static bool areFinite(Stream &stream, const T *values, int64_t count) {
    return !Loops::any(stream, count,
                       [=] SPARSE_DEVICE(int64_t index) { return !isFinite(values[index]); });
  }

  void solve(Stream &stream, const OwnRows &factors, const void *inversePivots,
             const LevelSchedule &lower, const LevelSchedule &upper, int64_t columns,
             const void *rhs, void *result) const override {
    dispatch<SolvableTypes>(factors.values.dtype, [&]<class T>() {
      const T *pivots = static_cast<const T *>(inversePivots), *b = static_cast<const T *>(rhs);
      T *x = static_cast<T *>(result);
      Levels::run(stream, factors, lower, columns,
                  SubstituteRow<T, false>{factors, pivots, b, x, columns});
      Levels::run(stream, factors, upper, columns,
                  SubstituteRow<T, true>{factors, pivots, b, x, columns});
    });
  }
};

} // namespace sparse_mlir::kernels
