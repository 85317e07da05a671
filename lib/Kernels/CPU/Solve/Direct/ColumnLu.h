// Gilbert and Peierls's LU with partial pivoting, a column at a time. It has no dense blocks, and
// so is the quickest way for a matrix that fills in little, and a slow one for any other.
#pragma once

#include "PivotedFactors.h"

namespace sparse_mlir::kernels::cpu {

template <class T>
class ColumnLu {
public:
  enum class Outcome { Factored, ZeroPivot, TooFull };

  ColumnLu(PivotedFactors<T> &factors, const T *values)
      : factors_(factors), values_(values), column_(factors.size, factors.memory),
        stepOfRow_(factors.size, -1, factors.memory), lastSeen_(factors.size, -1, factors.memory),
        candidates_(factors.size, factors.memory), earlier_(factors.size, factors.memory),
        searches_(factors.size, factors.memory), isPruned_(factors.size, factors.memory),
        path_(factors.size, factors.memory) {}

  Outcome run() {
    // Dense blocks pay where there are more multiplications than this for each stored value.
    constexpr int64_t kMostWorkPerEntry = 48;
    int64_t stored = factors_.size;
    for (int32_t step = 0; step < factors_.size; ++step) {
      findReach(step);
      subtractEarlierColumns(step);
      if (!takePivot(step))
        return Outcome::ZeroPivot;
      prune(step);
      stored += candidateCount_ + earlierCount_;
      if (multiplications_ > kMostWorkPerEntry * stored)
        return Outcome::TooFull;
    }
    return Outcome::Factored;
  }

private:
  /// The rows of a column of the lower factor that a search has to follow.
  struct Search {
    const int32_t *next, *end;
  };

  /// Loads a column, and finds its fill by a depth-first search. A *step* is one pivot's number.
  void findReach(int32_t step) {
    const int32_t *stepOfRow = stepOfRow_.data();
    int32_t *lastSeen = lastSeen_.data(), *candidate = candidates_.data();
    int32_t *earlier = earlier_.data();
    auto leadsOn = [&](int32_t row) {
      if (std::exchange(lastSeen[row], step) == step)
        return false;
      if (stepOfRow[row] < 0)
        *candidate++ = row;
      return stepOfRow[row] >= 0;
    };
    factors_.forEachEntry(values_, step, [&](int32_t row, T value) {
      column_[row] = value;
      if (!leadsOn(row))
        return;
      auto *top = path_.data();
      int32_t at = stepOfRow[row];
      for (const int32_t *next = searches_[at].next;;) {
        const int32_t *end = searches_[at].end;
        while (next < end && !leadsOn(*next))
          ++next;
        if (next < end) {
          *top++ = {std::exchange(at, stepOfRow[*next]), next + 1};
          next = searches_[at].next;
          continue;
        }
        *earlier++ = at;
        if (top == path_.data())
          break;
        std::tie(at, next) = *--top;
      }
    });
    candidateCount_ = candidate - candidates_.data();
    earlierCount_ = earlier - earlier_.data();
  }

  void subtractEarlierColumns(int32_t step) {
    FactorColumn<T> upper = factors_.upper[step] =
        factors_.newColumn(factors_.upperArena, earlierCount_);
    for (int64_t i = earlierCount_ - 1; i >= 0; --i) {
      const FactorColumn<T> &lower = factors_.lower[earlier_[i]];
      int32_t row = upper.rows[i] = factors_.rowOfStep[earlier_[i]];
      if (T factor = upper.values[i] = std::exchange(column_[row], T{}); factor != T{})
        lower.subtract(factor, column_.data());
      multiplications_ += lower.count;
    }
  }

  /// Takes the largest candidate as the pivot; false if all are 0.
  bool takePivot(int32_t step) {
    int64_t best = -1;
    double largest = 0;
    for (int64_t i = 0; i < candidateCount_; ++i)
      if (double magnitude = magnitudeOf(column_[candidates_[i]]); magnitude > largest)
        std::tie(best, largest) = std::pair(i, magnitude);
    if (best < 0)
      return false;
    int32_t row = std::exchange(candidates_[best], candidates_[--candidateCount_]);
    stepOfRow_[factors_.rowOfStep[step] = row] = step;
    T pivot = factors_.pivots[step] = std::exchange(column_[row], T{});
    FactorColumn<T> lower = factors_.lower[step] =
        factors_.newColumn(factors_.lowerArena, candidateCount_);
    for (int32_t i = 0; i < lower.count; ++i)
      lower.values[i] = std::exchange(column_[lower.rows[i] = candidates_[i]], T{}) / pivot;
    searches_[step] = {lower.rows, lower.rows + lower.count};
    return true;
  }

  /// Eisenstat and Liu's symmetric pruning: if an earlier column stores the new pivot's row,
  /// searches reach its unpivoted rows through the new column, and so can skip them.
  void prune(int32_t step) {
    for (int64_t i = 0; i < earlierCount_; ++i) {
      int32_t earlier = earlier_[i];
      if (isPruned_[earlier])
        continue;
      auto [rows, values, end] = factors_.lower[earlier];
      if (std::count(rows, rows + end, factors_.rowOfStep[step]) == 0)
        continue;
      for (int32_t first = 0; first < end;) {
        if (stepOfRow_[rows[first]] >= 0) {
          ++first;
        } else {
          std::swap(rows[first], rows[--end]);
          std::swap(values[first], values[end]);
        }
      }
      searches_[earlier].end = rows + end;
      isPruned_[earlier] = 1;
    }
  }

  PivotedFactors<T> &factors_;
  const T *values_;
  /// The current column, scattered; all 0 between columns.
  HostVector<T> column_;
  HostVector<int32_t> stepOfRow_, lastSeen_;
  /// Its rows that are not yet pivots; and the steps of the others, in reverse topological order.
  HostVector<int32_t> candidates_, earlier_;
  int64_t candidateCount_ = 0, earlierCount_ = 0;
  HostVector<Search> searches_;
  HostVector<uint8_t> isPruned_;
  /// The stack of the search: each step, and the row at which it resumes.
  HostVector<std::pair<int32_t, const int32_t *>> path_;
  int64_t multiplications_ = 0;
};

} // namespace sparse_mlir::kernels::cpu
