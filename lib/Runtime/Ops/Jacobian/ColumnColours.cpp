#include "ColumnColours.h"

#include <bit>
#include <numeric>

namespace sparse_mlir::runtime {
namespace {

constexpr int32_t kNone = ColumnColours::kNone;
/// Colouring by saturation holds a set of colours in one word.
constexpr int kMaskBits = 64;

/// The columns that share a row with each column.
class Conflicts {
public:
  Conflicts(const HostRows &byRow, const HostRows &byColumn, FunctionRef<void()> poll)
      : byRow_(byRow), byColumn_(byColumn), poll_(poll) {}

  int64_t columnCount() const { return byColumn_.rowCount; }
  bool isEmpty(int64_t column) const { return byColumn_[column].empty(); }

  /// It may visit a column several times, and `column` itself too.
  void forEach(int64_t column, const auto &visit) {
    constexpr int64_t kWorkBetweenPolls = 1 << 24;
    for (int64_t row : byColumn_[column]) {
      for (int64_t other : byRow_[row])
        visit(other);
      work_ += std::ssize(byRow_[row]);
    }
    if (work_ > kWorkBetweenPolls) {
      work_ = 0;
      poll_();
    }
  }

private:
  const HostRows &byRow_, &byColumn_;
  FunctionRef<void()> poll_;
  int64_t work_ = 0;
};

/// Gives each column in turn the first colour that is free.
ColumnColours colourInOrder(Context &host, Conflicts &conflicts) {
  ColumnColours result{{host, conflicts.columnCount(), kNone}};
  // For `kNone` and then each colour, the last column that could not have it.
  HostArray<int64_t> barred(host, conflicts.columnCount() + 1, -1);
  for (int64_t column = 0; column < conflicts.columnCount(); ++column) {
    if (conflicts.isEmpty(column))
      continue;
    conflicts.forEach(column, [&](int64_t other) { barred[result.colours[other] + 1] = column; });
    int32_t colour = 0;
    while (barred[colour + 1] == column)
      ++colour;
    result.colours[column] = colour;
    result.count = std::max(result.count, colour + 1);
  }
  return result;
}

/// A stack of columns for each saturation. They are circular lists, whose heads follow the columns.
class Stacks {
public:
  Stacks(Context &host, int64_t columnCount)
      : heads_(columnCount), links_(host, columnCount + kMaskBits + 1, {}) {
    for (int64_t head = heads_; head < std::ssize(links_); ++head)
      links_[head] = {head, head};
  }

  void push(int64_t column, int saturation) {
    int64_t head = heads_ + saturation;
    links_[column] = {links_[head].previous, head};
    links_[links_[head].previous].next = column;
    links_[head].previous = column;
    highest_ = std::max(highest_, saturation);
  }
  void remove(int64_t column) {
    auto [previous, next] = links_[column];
    links_[previous].next = next;
    links_[next].previous = previous;
  }
  /// The last column to reach the highest saturation, or -1.
  int64_t top() {
    for (; highest_ >= 0; --highest_)
      if (int64_t column = links_[heads_ + highest_].previous; column < heads_)
        return column;
    return -1;
  }

private:
  struct Link {
    int64_t previous, next;
  };

  int64_t heads_;
  HostArray<Link> links_;
  int highest_ = -1;
};

/// Brélaz's DSATUR: after those of the longest row, the column with the most colours barred is
/// next. On a regular mesh it tends to find the best tiling. Nothing unless it needs fewer than
/// `bound`.
std::optional<ColumnColours> colourBySaturation(Context &host, Conflicts &conflicts,
                                                std::span<const int64_t> longestRow,
                                                int32_t bound) {
  ColumnColours result{{host, conflicts.columnCount(), kNone}};
  HostArray<uint64_t> barred(host, conflicts.columnCount());
  Stacks waiting(host, conflicts.columnCount());
  for (int64_t column = 0; column < conflicts.columnCount(); ++column)
    if (!conflicts.isEmpty(column))
      waiting.push(column, 0);
  for (size_t done = 0; waiting.top() >= 0; ++done) {
    int64_t column = done < longestRow.size() ? longestRow[done] : waiting.top();
    waiting.remove(column);
    int32_t colour = std::countr_one(barred[column]);
    result.count = std::max(result.count, colour + 1);
    if (result.count >= bound)
      return std::nullopt;
    result.colours[column] = colour;
    barred[column] = ~uint64_t{0};
    uint64_t bit = uint64_t{1} << colour;
    conflicts.forEach(column, [&](int64_t other) {
      if ((barred[other] & bit) != 0)
        return;
      barred[other] |= bit;
      waiting.remove(other);
      waiting.push(other, std::popcount(barred[other]));
    });
  }
  return result;
}

} // namespace

int64_t HostRows::longest() const {
  int64_t length = 0;
  for (int64_t row = 0; row < rowCount; ++row)
    length = std::max(length, offsets[row + 1] - offsets[row]);
  return length;
}

HostRows HostRows::transposed(Context &host, int64_t shorter, int64_t longer) const {
  auto forEachEntry = [&](const auto &visit) {
    for (int64_t row = rowCount - 1; row >= 0; --row)
      if (std::span own = (*this)[row]; std::ssize(own) > shorter && std::ssize(own) <= longer)
        for (int64_t column : own)
          visit(row, column);
  };
  HostRows result(host, columnCount, rowCount, 0);
  forEachEntry([&](int64_t, int64_t column) { ++result.offsets[column]; });
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin());
  result.columns = {host, result.offsets.back()};
  forEachEntry(
      [&](int64_t row, int64_t column) { result.columns[--result.offsets[column]] = row; });
  return result;
}

ColumnColours colourColumns(Context &host, const HostRows &byRow, const HostRows &byColumn,
                            FunctionRef<void()> poll) {
  Conflicts conflicts(byRow, byColumn, poll);
  ColumnColours inOrder = colourInOrder(host, conflicts);
  std::span<const int64_t> longest;
  for (int64_t row : byColumn.columns)
    longest = byRow[row].size() > longest.size() ? byRow[row] : longest;
  if (inOrder.count == std::ssize(longest) || longest.size() > kMaskBits)
    return inOrder;
  return colourBySaturation(host, conflicts, longest, std::min(inOrder.count, kMaskBits + 1))
      .value_or(inOrder);
}

} // namespace sparse_mlir::runtime
