// Goes through the columns of a strip in order, by merging its rows.
//
// A `Team` shares the rows of one strip: one thread of a CPU, or a warp. It has `kSize`, and the
// static functions `lane()`, `least(int32_t)` and `either(uint64_t)`, which all its members call.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Tiles/Tiling.h"

namespace sparse_mlir::kernels {

/// Each step takes a *window* of `kTileColumns` columns, from the least that is left.
template <class Team, class Index>
class StripMerge {
public:
  SPARSE_DEVICE StripMerge(const PatternView &pattern, const Strip &strip)
      : columns_(static_cast<const Index *>(pattern.columns.data)), rows_(strip.rows) {
    const auto *offsets = static_cast<const Index *>(pattern.offsets.data) + strip.firstRow;
    for (int row = Team::lane(), own = 0; row < rows_; row += Team::kSize, ++own) {
      next_[own] = offsets[row];
      end_[own] = offsets[row + 1];
    }
  }

  /// False once no column is left.
  SPARSE_DEVICE bool step() {
    int32_t least = INT32_MAX;
    for (int row = Team::lane(), own = 0; row < rows_; row += Team::kSize, ++own)
      if (next_[own] < end_[own] && columns_[next_[own]] < least)
        least = static_cast<int32_t>(columns_[next_[own]]);
    firstColumn = Team::least(least);
    if (firstColumn == INT32_MAX)
      return false;
    uint64_t any = 0;
    for (int row = Team::lane(), own = 0; row < rows_; row += Team::kSize, ++own)
      any |= bits_[own] = take(next_[own], end_[own]);
    stored = Team::either(any);
    return true;
  }

  /// Calls `visit(row, bits)` for this member's rows. Their bits leave out what no row stores.
  template <class Visit>
  SPARSE_DEVICE void forEachRow(const Visit &visit) const {
    bool hasGaps = (stored & (stored + 1)) != 0;
    for (int row = Team::lane(), own = 0; row < rows_; row += Team::kSize, ++own) {
      uint64_t packed = hasGaps ? 0 : bits_[own];
      for (uint64_t left = hasGaps ? bits_[own] : 0; left != 0; left &= left - 1)
        packed |= uint64_t{1} << countBits(lowBits(stored, lowestBit(left)));
      visit(row, packed);
    }
  }

  /// Of the window, and a bit for each of its columns that some row stores.
  int32_t firstColumn = 0;
  uint64_t stored = 0;

private:
  static constexpr int kOwnRows = kTileColumns / Team::kSize;

  /// The bits of a row in the window.
  SPARSE_DEVICE uint64_t take(Index &next, Index end) const {
    if (next == end || columns_[next] - firstColumn >= kTileColumns)
      return 0;
    // Columns are distinct, so the two ends of a run show that it has no gaps.
    auto place = static_cast<int>(columns_[next] - firstColumn);
    Index run = end - next < kTileColumns - place ? end - next : kTileColumns - place;
    if (columns_[next + run - 1] - columns_[next] == run - 1) {
      next += run;
      return firstBits(run) << place;
    }
    uint64_t bits = 0;
    Index entry = next;
    for (; entry < end && columns_[entry] - firstColumn < kTileColumns; ++entry)
      bits |= uint64_t{1} << (columns_[entry] - firstColumn);
    next = entry;
    return bits;
  }

  const Index *columns_;
  int rows_;
  Index next_[kOwnRows], end_[kOwnRows];
  uint64_t bits_[kOwnRows];
};

} // namespace sparse_mlir::kernels
