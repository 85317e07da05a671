#include "Scaling.h"

#include "Kernels/Common/Core/Loops.h"
#include "Rows.h"
#include "Scalars.h"

#include <algorithm>
#include <atomic>

namespace sparse_mlir::kernels::cpu {
namespace {

constexpr int kBias = std::numeric_limits<double>::max_exponent - 1;
constexpr int kFractionBits = std::numeric_limits<double>::digits - 1;
/// Stands for the exponent of 0, below any sum of others.
constexpr int32_t kNoExponent = -(1 << 29);

template <class T>
int32_t exponentOf(T value) {
  double part = largestPartOf(value);
  if (auto biased = static_cast<int32_t>(std::bit_cast<uint64_t>(part) >> kFractionBits))
    return biased - kBias;
  return part == 0 ? kNoExponent : std::ilogb(part);
}

/// A scaling as binary exponents. No entry's exponent exceeds its row's plus its column's.
struct Exponents {
  explicit Exponents(const HostPattern &pattern)
      : rows(pattern.size(), kNoExponent, pattern.memory()),
        columns(pattern.size(), kNoExponent, pattern.memory()) {}

  /// Splits the overall size between rows and columns, to keep vectors from overflow and underflow.
  void centre() {
    auto [leastRow, mostRow] = std::ranges::minmax(rows);
    auto [leastColumn, mostColumn] = std::ranges::minmax(columns);
    int32_t shift = (std::min(leastRow, -mostColumn) + std::max(mostRow, -leastColumn)) / 2;
    for (int32_t &exponent : rows)
      exponent -= shift;
    for (int32_t &exponent : columns)
      exponent += shift;
  }

  Scaling toScaling() const { return {inversePowers(rows), inversePowers(columns)}; }

  static HostVector<double> inversePowers(const HostVector<int32_t> &exponents) {
    static constexpr int32_t kWidest = 1000;
    HostVector<double> powers(exponents.size(), exponents.get_allocator());
    std::ranges::transform(exponents, powers.begin(), [](int32_t exponent) {
      uint64_t biased = kBias - std::clamp(exponent, -kWidest, kWidest);
      return std::bit_cast<double>(biased << kFractionBits);
    });
    return powers;
  }

  HostVector<int32_t> rows, columns;
};

/// `exponentAt` takes an entry.
template <class ExponentAt>
Exponents largestExponents(Stream &stream, const HostPattern &pattern,
                           const ExponentAt &exponentAt) {
  auto orZero = [](int32_t exponent) { return exponent < kNoExponent / 2 ? 0 : exponent; };
  Exponents largest(pattern);
  forEachRow(stream, pattern, [&](int32_t row) {
    int32_t begin = pattern.offsets[row], end = pattern.offsets[row + 1], inRow = kNoExponent;
    for (int32_t entry = begin; entry < end; ++entry)
      inRow = std::max(inRow, exponentAt(entry));
    largest.rows[row] = inRow = orZero(inRow);
    for (int32_t entry = begin; entry < end; ++entry) {
      std::atomic_ref inColumn(largest.columns[pattern.columns[entry]]);
      int32_t own = exponentAt(entry) - inRow, seen = inColumn.load(std::memory_order_relaxed);
      while (own > seen && !inColumn.compare_exchange_weak(seen, own, std::memory_order_relaxed)) {
      }
    }
  });
  std::ranges::transform(largest.columns, largest.columns.begin(), orZero);
  return largest;
}

/// The columns' exponents that bring all entries nearest to 1 in the least squares, as in Curtis
/// and Reid's scaling; roughly, by sweeps of Gauss-Seidel.
HostVector<int32_t> meanExponents(const HostPattern &pattern, const HostVector<int32_t> &entries) {
  constexpr int kMostSweeps = 200;
  constexpr double kSettledChange = 1.0 / 32;
  HostMemory *memory = pattern.memory();
  HostVector<double> means(pattern.size(), memory), sums(pattern.size(), memory);
  HostVector<int32_t> counts(pattern.size(), memory);
  double change = HUGE_VAL;
  for (int sweep = 0; sweep < kMostSweeps && change > kSettledChange; ++sweep) {
    for (int32_t row = 0; row < pattern.size(); ++row) {
      auto forEachExcess = [&](const auto &visit) {
        for (int32_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry)
          if (int32_t column = pattern.columns[entry]; entries[entry] != kNoExponent)
            visit(column, entries[entry] - means[column]);
      };
      double sum = 0, count = 0;
      forEachExcess([&](int32_t, double excess) {
        sum += excess;
        ++count;
      });
      forEachExcess([&, mean = sum / count](int32_t column, double excess) {
        sums[column] += excess - mean;
        ++counts[column];
      });
    }
    change = 0;
    for (int32_t column = 0; column < pattern.size(); ++column) {
      double step = std::exchange(sums[column], 0) / std::max(std::exchange(counts[column], 0), 1);
      means[column] += step;
      change = std::max(change, std::abs(step));
    }
  }
  std::ranges::transform(means, counts.begin(), [](double mean) { return std::lround(mean); });
  return counts;
}

/// Gives each row a column, such that the product of their entries is largest, by shortest
/// augmenting paths as in Duff and Koster's MC64. The scaling is the dual solution.
class Matcher {
public:
  Matcher(const HostPattern &pattern, const HostVector<int32_t> &entries, Exponents &bounds)
      : pattern_(pattern), entries_(entries), bounds_(bounds) {}

  bool matchAll() {
    // The diagonal has the first choice, as it keeps what symmetry the pattern has.
    for (bool takesAny : {false, true})
      pattern_.forEachEntry([&](int32_t row, int32_t entry) {
        int32_t column = pattern_.columns[entry];
        if ((takesAny || column == row) && columnOfRow_[row] < 0 && rowOfColumn_[column] < 0 &&
            slackOf(row, entry) == 0)
          rowOfColumn_[columnOfRow_[row] = column] = row;
      });
    for (int32_t row = 0; row < pattern_.size(); ++row)
      if (columnOfRow_[row] < 0 && !match(row))
        return false;
    return true;
  }

  HostVector<int32_t> takeRows() { return std::move(rowOfColumn_); }

private:
  static constexpr int32_t kFar = std::numeric_limits<int32_t>::max();

  int32_t slackOf(int32_t row, int32_t entry) const {
    return bounds_.rows[row] + bounds_.columns[pattern_.columns[entry]] - entries_[entry];
  }

  bool match(int32_t start) {
    int32_t end = findFreeColumn(start);
    if (end < 0)
      return false;
    int32_t length = distances_[end];
    bounds_.rows[start] -= length;
    for (int32_t column : reached_)
      if (int32_t gain = length - std::exchange(distances_[column], kFar); gain > 0) {
        bounds_.columns[column] += gain;
        bounds_.rows[rowOfColumn_[column]] -= gain;
      }
    for (int32_t column = end; column >= 0;) {
      int32_t row = rowOfColumn_[column] = reachedFrom_[column];
      column = std::exchange(columnOfRow_[row], column);
    }
    return true;
  }

  /// The nearest unmatched column, by Dijkstra's method; or -1.
  int32_t findFreeColumn(int32_t start) {
    int32_t nearest = -1, shortest = kFar;
    reached_.clear();
    heap_.clear();
    level_.clear();
    auto leave = [&](int32_t row, int32_t soFar) {
      for (int32_t entry = pattern_.offsets[row]; entry < pattern_.offsets[row + 1]; ++entry) {
        int32_t column = pattern_.columns[entry], distance = soFar + slackOf(row, entry);
        if (entries_[entry] == kNoExponent || distance >= std::min(distances_[column], shortest))
          continue;
        if (std::exchange(distances_[column], distance) == kFar)
          reached_.push_back(column);
        reachedFrom_[column] = row;
        if (rowOfColumn_[column] < 0) {
          std::tie(nearest, shortest) = std::pair(column, distance);
        } else if (distance == soFar) {
          level_.push_back(column);
        } else {
          heap_.emplace_back(distance, column);
          std::ranges::push_heap(heap_, std::greater());
        }
      }
    };
    leave(start, 0);
    for (size_t next = 0;;) {
      for (; next < level_.size() && distances_[level_[next]] < shortest; ++next)
        leave(rowOfColumn_[level_[next]], distances_[level_[next]]);
      if (heap_.empty() || heap_.front().first >= shortest)
        break;
      std::ranges::pop_heap(heap_, std::greater());
      if (auto [distance, column] = heap_.back(); distance == distances_[column])
        level_.push_back(column);
      heap_.pop_back();
    }
    return nearest;
  }

  HostVector<int32_t> filled(int32_t value) const {
    return {static_cast<size_t>(pattern_.size()), value, pattern_.memory()};
  }

  const HostPattern &pattern_;
  const HostVector<int32_t> &entries_;
  Exponents &bounds_;
  HostVector<int32_t> columnOfRow_ = filled(-1), rowOfColumn_ = filled(-1);
  /// Of one search, for each column.
  HostVector<int32_t> distances_ = filled(kFar), reachedFrom_ = filled(-1);
  HostVector<int32_t> reached_{pattern_.memory()};
  /// The columns that are as near as the one being left. Most are, and they need no heap.
  HostVector<int32_t> level_{pattern_.memory()};
  /// Distances and columns.
  HostVector<std::pair<int32_t, int32_t>> heap_{pattern_.memory()};
};

} // namespace

Scaling scaleByDiagonal(Stream &stream, const HostPattern &pattern, Array values) {
  Exponents halves(pattern);
  withScalar(values.dtype, [&]<class T>() {
    forEachRow(stream, pattern, [&](int32_t row) {
      int32_t entry = findEntry(pattern.offsets.data(), pattern.columns.data(), row, row);
      halves.rows[row] = halves.columns[row] = exponentOf(values.as<T>()[entry]) >> 1;
    });
  });
  return halves.toScaling();
}

Scaling scaleByLargest(Stream &stream, const HostPattern &pattern, Array values) {
  Exponents largest = withScalar(values.dtype, [&]<class T>() {
    return largestExponents(stream, pattern,
                            [=](int32_t at) { return exponentOf(values.as<T>()[at]); });
  });
  largest.centre();
  return largest.toScaling();
}

Scaling scaleHermitian(Stream &stream, const HostPattern &pattern, Array values) {
  HostVector<int32_t> diagonal(pattern.size(), pattern.memory());
  Exponents halves(pattern);
  withScalar(values.dtype, [&]<class T>() {
    auto exponentAt = [&](int32_t entry) { return exponentOf(values.as<T>()[entry]); };
    forEachRow(stream, pattern, [&](int32_t row) {
      int32_t entry = findEntry(pattern.offsets.data(), pattern.columns.data(), row, row);
      diagonal[row] = entry < 0 ? kNoExponent : exponentAt(entry);
    });
    forEachRow(stream, pattern, [&](int32_t row) {
      int32_t half = diagonal[row] >> 1, largest = kNoExponent;
      for (int32_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
        int32_t other = diagonal[pattern.columns[entry]], exponent = exponentAt(entry);
        largest = std::max(largest, exponent);
        half = std::max(half, other > diagonal[row] ? exponent - (other >> 1) - 1 : half);
      }
      if (half < kNoExponent / 4)
        half = largest == kNoExponent ? 0 : largest >> 1;
      halves.rows[row] = halves.columns[row] = half;
    });
  });
  return halves.toScaling();
}

std::optional<Matching> findMatching(Stream &stream, const HostPattern &pattern, Array values,
                                     bool isThorough) {
  HostVector<int32_t> entries(pattern.nnz(), pattern.memory());
  withScalar(values.dtype, [&]<class T>() {
    std::transform(values.as<T>(), values.as<T>() + pattern.nnz(), entries.begin(), exponentOf<T>);
  });
  // The search for the scaling ends near its start.
  HostVector<int32_t> start = isThorough ? meanExponents(pattern, entries)
                                         : HostVector<int32_t>(pattern.size(), pattern.memory());
  Exponents bounds = largestExponents(
      stream, pattern, [&](int32_t at) { return entries[at] - start[pattern.columns[at]]; });
  std::ranges::transform(bounds.columns, start, bounds.columns.begin(), std::plus());
  Matcher matcher(pattern, entries, bounds);
  if (!matcher.matchAll())
    return std::nullopt;
  bounds.centre();
  return Matching{matcher.takeRows(), bounds.toScaling()};
}

} // namespace sparse_mlir::kernels::cpu
