// What the kernels of all devices for attention on tiles share.
#pragma once

#include "Kernels/Common/Attention/Sides.h"
#include "sparse-mlir/Kernels/Tiles/TileProducts.h"

namespace sparse_mlir::kernels {

template <class T>
struct TilePass : TileSweep, AttentionSides<T> {
  using AttentionSides<T>::problem;

  TilePass(const AttentionProblem &problem, const TileSweep &sweep)
      : TileSweep(sweep), AttentionSides<T>(problem, sweep.kind) {}

  /// The place of a strip's first row, and the one that its column 0 points to.
  SPARSE_INLINE int64_t ownPlace(int64_t copy, const Strip &strip, int64_t head) const {
    const Strips &strips = tiles.strips;
    return (copy * strips.members * strips.memberRows + strip.firstRow) * problem.heads + head;
  }
  SPARSE_INLINE int64_t otherPlace(int64_t copy, const Strip &strip, int64_t head) const {
    const Strips &strips = tiles.strips;
    return (copy * strips.members + strip.member) * strips.memberColumns * problem.heads + head;
  }

  /// The number, through all copies, of the entry that a tile stores at a row and a place.
  SPARSE_INLINE int64_t entryAt(int64_t copy, const Strip &strip, int64_t number, int row,
                                int place) const {
    const DenseTile &tile = tiles.tiles[number];
    int64_t before = copy * entries.count, ownRow = strip.firstRow + row;
    if (entries.ranges.ranges) {
      const Strips &strips = tiles.strips;
      int64_t column = tile.firstColumn + place;
      return before + (kind == SweepKind::ByKeys
                           ? entryOfRanges(strip.member * strips.memberColumns + column,
                                           ownRow - strip.member * strips.memberRows)
                           : entryOfRanges(ownRow, column));
    }
    int64_t entry = IndexArray{entries.offsets}[ownRow] + tiles.rank(number, row) +
                    countBits(lowBits(tiles.mask(tile, row), place));
    return before + (entries.order.data ? IndexArray{entries.order}[entry] : entry);
  }

  SPARSE_INLINE void storeBiasGradient(int64_t entry, int64_t head, Accumulator<T> gradient) const {
    static_cast<T *>(biasGradient)[entry * problem.heads + head] = narrow<T>(gradient);
  }

private:
  SPARSE_INLINE int64_t entryOfRanges(int64_t query, int64_t key) const {
    int64_t entry = IndexArray{entries.offsets}[query];
    const ColumnRange *range = entries.ranges.of(query);
    for (; range->end <= key; ++range)
      entry += range->end - range->start;
    return entry + key - range->start;
  }
};

} // namespace sparse_mlir::kernels
