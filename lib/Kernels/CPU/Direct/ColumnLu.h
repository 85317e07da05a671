// Gilbert and Peierls's LU with partial pivoting, a column at a time. It has no dense blocks, and
// so is the quickest way for a matrix that fills in little, and a slow one for any other.
#pragma once

#include "../Places.h"
#include "Scalars.h"

#include <Eigen/SparseCore>

#include <span>

namespace sparse_mlir::kernels::cpu {

template <class T>
class ColumnLu {
public:
  enum class Outcome { Factored, Singular, TooFull };

  /// `permutation` gives each column its turn.
  Outcome factorize(const Eigen::SparseMatrix<T> &matrix, const std::vector<int32_t> &permutation) {
    // Dense blocks pay where there are more multiplications than this for each stored value.
    constexpr int64_t kMostWorkPerEntry = 48;
    auto size = static_cast<int32_t>(matrix.cols());
    columnOfTurn_.resize(size);
    for (int32_t column = 0; column < size; ++column)
      columnOfTurn_[permutation[column]] = column;
    lower_.reserve(2 * matrix.nonZeros());
    upper_.reserve(2 * matrix.nonZeros());
    Work work(size);
    for (int32_t turn = 0; turn < size; ++turn) {
      findReach(matrix, turn, work);
      subtractEarlierColumns(work);
      if (!takePivot(work))
        return Outcome::Singular;
      prune(turn, work);
      if (work.multiplications > kMostWorkPerEntry * (lower_.size() + upper_.size() + size))
        return Outcome::TooFull;
    }
    for (int32_t &row : lower_.rows)
      row = work.turnOfRow[row];
    return Outcome::Factored;
  }

  bool hasPivotsAbove(double negligible) const {
    return std::ranges::all_of(pivots_, [&](T pivot) { return magnitudeOf(pivot) > negligible; });
  }

  /// Overwrites `given`.
  void solve(T *given, T *solved, bool isTransposed) const {
    auto size = static_cast<int32_t>(pivots_.size());
    const auto &from = isTransposed ? columnOfTurn_ : rowOfTurn_;
    const auto &to = isTransposed ? rowOfTurn_ : columnOfTurn_;
    for (int32_t turn = 0; turn < size; ++turn)
      solved[turn] = given[from[turn]];
    if (isTransposed) {
      for (int32_t turn = 0; turn < size; ++turn)
        solved[turn] = (solved[turn] - upper_.dot(turn, solved)) / pivots_[turn];
      for (int32_t turn = size - 1; turn >= 0; --turn)
        solved[turn] -= lower_.dot(turn, solved);
    } else {
      for (int32_t turn = 0; turn < size; ++turn)
        lower_.subtract(turn, solved[turn], solved);
      for (int32_t turn = size - 1; turn >= 0; --turn)
        upper_.subtract(turn, solved[turn] /= pivots_[turn], solved);
    }
    std::copy_n(solved, size, given);
    for (int32_t turn = 0; turn < size; ++turn)
      solved[to[turn]] = given[turn];
  }

private:
  /// One factor by columns, without its diagonal.
  struct Triangle {
    int64_t size() const { return std::ssize(rows); }
    void reserve(int64_t count) {
      rows.reserve(count);
      values.reserve(count);
    }
    void append(int32_t row, T value) {
      rows.push_back(row);
      values.push_back(value);
    }
    void subtract(int32_t column, T factor, T *x) const {
      int64_t first = starts[column];
      forEachPlace(
          rows.data() + first, starts[column + 1] - first,
          [=, own = values.data() + first](int64_t i, int64_t row) { x[row] -= factor * own[i]; });
    }
    T dot(int32_t column, const T *x) const {
      T sum{};
      for (int64_t entry = starts[column]; entry < starts[column + 1]; ++entry)
        sum += values[entry] * x[rows[entry]];
      return sum;
    }

    std::vector<int64_t> starts = {0};
    std::vector<int32_t> rows;
    std::vector<T> values;
  };

  struct Work {
    explicit Work(int32_t size)
        : column(size), turnOfRow(size, -1), lastSeen(size, -1), isPruned(size) {}

    /// The one being worked on, and all 0 in between.
    std::vector<T> column;
    std::vector<int32_t> turnOfRow, lastSeen;
    /// Its rows that have no turn yet; and the turns of the others, each after all that it reaches.
    std::vector<int32_t> candidates, earlier;
    /// For each column of the lower factor, the end of the entries that a search must follow.
    std::vector<int64_t> searchEnds;
    std::vector<bool> isPruned;
    /// The turns that a search has yet to finish, and the entry that each goes on from.
    std::vector<std::pair<int32_t, const int32_t *>> path;
    int64_t multiplications = 0;
  };

  /// Loads a column, and searches depth first for the rows in which it will fill in.
  void findReach(const Eigen::SparseMatrix<T> &matrix, int32_t turn, Work &work) const {
    work.candidates.clear();
    work.earlier.clear();
    const int32_t *rows = lower_.rows.data();
    const int32_t *turnOfRow = work.turnOfRow.data();
    int32_t *lastSeen = work.lastSeen.data();
    auto leadsOn = [&](int32_t row) {
      if (lastSeen[row] == turn)
        return false;
      lastSeen[row] = turn;
      if (turnOfRow[row] < 0)
        work.candidates.push_back(row);
      return turnOfRow[row] >= 0;
    };
    for (typename Eigen::SparseMatrix<T>::InnerIterator stored(matrix, columnOfTurn_[turn]); stored;
         ++stored) {
      work.column[stored.index()] = stored.value();
      if (!leadsOn(stored.index()))
        continue;
      int32_t at = turnOfRow[stored.index()];
      for (const int32_t *next = rows + lower_.starts[at];;) {
        const int32_t *end = rows + work.searchEnds[at];
        while (next < end && !leadsOn(*next))
          ++next;
        if (next < end) {
          work.path.emplace_back(std::exchange(at, turnOfRow[*next]), next + 1);
          next = rows + lower_.starts[at];
          continue;
        }
        work.earlier.push_back(at);
        if (work.path.empty())
          break;
        std::tie(at, next) = work.path.back();
        work.path.pop_back();
      }
    }
  }

  void subtractEarlierColumns(Work &work) {
    for (auto turn = work.earlier.rbegin(); turn != work.earlier.rend(); ++turn) {
      T factor = std::exchange(work.column[rowOfTurn_[*turn]], T{});
      upper_.append(*turn, factor);
      lower_.subtract(*turn, factor, work.column.data());
      work.multiplications += lower_.starts[*turn + 1] - lower_.starts[*turn];
    }
    upper_.starts.push_back(upper_.size());
  }

  /// False if there is none but 0.
  bool takePivot(Work &work) {
    int32_t best = -1;
    double largest = 0;
    for (int32_t row : work.candidates)
      if (double magnitude = magnitudeOf(work.column[row]); magnitude > largest)
        std::tie(best, largest) = std::pair(row, magnitude);
    if (best < 0)
      return false;
    work.turnOfRow[best] = static_cast<int32_t>(pivots_.size());
    rowOfTurn_.push_back(best);
    T pivot = pivots_.emplace_back(std::exchange(work.column[best], T{}));
    for (int32_t row : work.candidates)
      if (row != best)
        lower_.append(row, std::exchange(work.column[row], T{}) / pivot);
    lower_.starts.push_back(lower_.size());
    work.searchEnds.push_back(lower_.size());
    return true;
  }

  /// Eisenstat and Liu's pruning: an earlier column that stores the new pivot's row reaches all its
  /// rows without a turn through the new column.
  void prune(int32_t turn, Work &work) {
    for (int32_t earlier : work.earlier) {
      int64_t first = lower_.starts[earlier];
      int64_t &end = work.searchEnds[earlier];
      std::span rows(lower_.rows.data() + first, end - first);
      if (work.isPruned[earlier] || std::ranges::count(rows, rowOfTurn_[turn]) == 0)
        continue;
      work.isPruned[earlier] = true;
      while (first < end) {
        if (work.turnOfRow[lower_.rows[first]] >= 0) {
          ++first;
        } else {
          std::swap(lower_.rows[first], lower_.rows[--end]);
          std::swap(lower_.values[first], lower_.values[end]);
        }
      }
    }
  }

  /// Rows are numbered by their turns; in the lower factor only once it is finished.
  Triangle lower_, upper_;
  std::vector<T> pivots_;
  std::vector<int32_t> rowOfTurn_, columnOfTurn_;
};

} // namespace sparse_mlir::kernels::cpu
