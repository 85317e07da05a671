// The squares of a pattern of ranges.
#pragma once

#include "sparse-mlir/Kernels/Tiles/Tiling.h"

namespace sparse_mlir::kernels {

/// A bit for each of the `kTileColumns` columns from `first` on that the row stores.
SPARSE_INLINE uint64_t bitsOfRow(const RowRanges &ranges, int64_t row, int64_t first) {
  uint64_t bits = 0;
  for (const ColumnRange *range = ranges.from(row, first);
       range < ranges.of(row + 1) && range->start - first < kTileColumns; ++range)
    bits |=
        firstBits(range->end - first) & ~firstBits(range->start > first ? range->start - first : 0);
  return bits;
}

/// Calls `visit(first, end)` for runs of the squares in which a strip has entries, in order.
template <class Visit>
SPARSE_INLINE void forEachRunOfBlocks(const RowRanges &ranges, const Strip &strip,
                                      const Visit &visit) {
  for (int64_t done = 0;;) {
    ColumnRange next{INT64_MAX, 0};
    for (int64_t row = strip.firstRow; row < strip.firstRow + strip.rows; ++row) {
      const ColumnRange *range = ranges.from(row, done * kTileColumns);
      while (range < ranges.of(row + 1) && range->start == range->end)
        ++range;
      if (range == ranges.of(row + 1))
        continue;
      int64_t first = std::max(done, range->start / kTileColumns);
      int64_t end = ceilDiv(range->end, kTileColumns);
      if (first < next.start || (first == next.start && end > next.end))
        next = {first, end};
    }
    if (next.start == INT64_MAX)
      return;
    visit(next.start, next.end);
    done = next.end;
  }
}

/// One square, both as a tile and as it lies in the pattern of ranges.
class RangeBlock {
public:
  SPARSE_INLINE RangeBlock(const RangeBlocks &all, int64_t number) : ranges_(all.ranges) {
    int64_t stripNumber = IndexArray{all.blocks.rows}[number];
    Strip strip = all.strips[stripNumber];
    int64_t first = IndexArray{all.blocks.columns}[number] * kTileColumns;
    int64_t width = std::min(int64_t{kTileColumns}, all.strips.memberColumns - first);
    tile = {static_cast<int32_t>(first), static_cast<int32_t>(width), -1,
            static_cast<int32_t>(stripNumber)};
    if (all.isTransposed) {
      firstRow_ = strip.member * all.strips.memberColumns + first;
      firstColumn_ = strip.firstRow - strip.member * all.strips.memberRows;
    } else {
      firstRow_ = strip.firstRow;
      firstColumn_ = first;
    }
    rows_ = all.isTransposed ? tile.width : strip.rows;
    columns_ = all.isTransposed ? strip.rows : tile.width;
  }

  SPARSE_INLINE bool isFull() const {
    for (int row = 0; row < rows_; ++row)
      if (bitsOf(row) != firstBits(columns_))
        return false;
    return true;
  }

  SPARSE_INLINE void writeMasks(bool isTransposed, uint64_t *masks) const {
    for (int row = 0; row < kTileColumns; ++row)
      masks[row] = isTransposed || row >= rows_ ? 0 : bitsOf(row);
    for (int row = 0; isTransposed && row < rows_; ++row)
      for (uint64_t bits = bitsOf(row); bits != 0; bits &= bits - 1)
        masks[lowestBit(bits)] |= uint64_t{1} << row;
  }

  DenseTile tile;

private:
  SPARSE_INLINE uint64_t bitsOf(int row) const {
    return bitsOfRow(ranges_, firstRow_ + row, firstColumn_);
  }

  RowRanges ranges_;
  int64_t firstRow_, firstColumn_;
  int rows_, columns_;
};

} // namespace sparse_mlir::kernels
