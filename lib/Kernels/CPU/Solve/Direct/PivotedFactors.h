// The factors that partial pivoting makes of a scaled matrix, column by column.
#pragma once

#include "Arena.h"
#include "Kernels/CPU/Core/ScatterLoop.h"
#include "Ordering.h"
#include "Scalars.h"
#include "Scaling.h"

namespace sparse_mlir::kernels::cpu {

/// A column of `L` or `U`, without its pivot. Rows keep their numbers from the matrix.
template <class T>
struct FactorColumn {
  void subtract(T factor, T *x) const {
    scatterLoop(rows, count,
                [=, own = values](int64_t i, int64_t row) { x[row] -= factor * own[i]; });
  }

  T dot(const T *x) const {
    T sum{};
    for (int32_t i = 0; i < count; ++i)
      sum += values[i] * x[rows[i]];
    return sum;
  }

  int32_t *rows;
  T *values;
  int32_t count;
};

template <class T>
class PivotedFactors final : public Factors {
public:
  PivotedFactors(const OrderedColumns &columns, const Scaling &scaling, HostMemory *memory)
      : memory(memory), size(static_cast<int32_t>(columns.order.size())), lower(size, memory),
        upper(size, memory), pivots(size, memory), rowOfStep(size, memory),
        lowerArena(memory, std::ssize(columns.rows) * sizeof(T)),
        upperArena(memory, std::ssize(columns.rows) * sizeof(T)), columns_(columns),
        scaling_(scaling.copy()) {}

  /// Calls `visit(row, value)` for the scaled matrix's column of this step.
  template <class Visit>
  void forEachEntry(const T *values, int32_t step, const Visit &visit) const {
    double scale = scaling_.columns[columns_.order[step]];
    for (int32_t entry = columns_.offsets[step]; entry < columns_.offsets[step + 1]; ++entry) {
      int32_t row = columns_.rows[entry];
      visit(row, values[columns_.sources[entry]] * scaling_.rows[row] * scale);
    }
  }

  static FactorColumn<T> newColumn(Arena &arena, int64_t count) {
    T *values = arena.take<T>(count + (count * sizeof(int32_t) + sizeof(T) - 1) / sizeof(T));
    return {reinterpret_cast<int32_t *>(values + count), values, static_cast<int32_t>(count)};
  }

  void solve(void *vectors, int64_t count, bool adjoint) const override {
    HostVector<T> byRow(size, memory);
    for (T *x = static_cast<T *>(vectors); count > 0; --count, x += size) {
      if (adjoint)
        solveAdjoint(x, byRow.data());
      else
        solvePlain(x, byRow.data());
    }
  }

  HostMemory *const memory;
  const int32_t size;
  /// These are indexed by the step of the elimination.
  HostVector<FactorColumn<T>> lower, upper;
  HostVector<T> pivots;
  HostVector<int32_t> rowOfStep;
  Arena lowerArena, upperArena;

private:
  void solvePlain(T *x, T *byRow) const {
    for (int32_t row = 0; row < size; ++row)
      byRow[row] = x[row] * scaling_.rows[row];
    for (int32_t step = 0; step < size; ++step)
      lower[step].subtract(byRow[rowOfStep[step]], byRow);
    for (int32_t step = size - 1; step >= 0; --step) {
      T solved = byRow[rowOfStep[step]] / pivots[step];
      upper[step].subtract(solved, byRow);
      x[columns_.order[step]] = solved * scaling_.columns[columns_.order[step]];
    }
  }

  /// A^H x = b is A^T conj(x) = conj(b).
  void solveAdjoint(T *x, T *byRow) const {
    for (int32_t step = 0; step < size; ++step) {
      int32_t column = columns_.order[step];
      T given = Eigen::numext::conj(x[column]) * scaling_.columns[column];
      byRow[rowOfStep[step]] = (given - upper[step].dot(byRow)) / pivots[step];
    }
    for (int32_t step = size - 1; step >= 0; --step)
      byRow[rowOfStep[step]] -= lower[step].dot(byRow);
    for (int32_t row = 0; row < size; ++row)
      x[row] = Eigen::numext::conj(byRow[row]) * scaling_.rows[row];
  }

  const OrderedColumns &columns_;
  Scaling scaling_;
};

} // namespace sparse_mlir::kernels::cpu
