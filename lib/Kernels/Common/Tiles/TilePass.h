// What the kernels of all devices for attention on tiles share. The sides, their factors and
// payloads, and places are those of `Kernels/Common/Attention/Attention.h`.
#pragma once

#include "sparse-mlir/Kernels/Tiles/TileProducts.h"

#include <limits>

namespace sparse_mlir::kernels {

template <class T>
struct TilePass : TileSweep {
  using A = Accumulator<T>;
  /// A row's largest score starts here and not at -Inf, so that it can always be subtracted.
  static constexpr A kLowest = std::numeric_limits<A>::lowest();

  struct Side {
    const T *factors;
    const T *payloads;
  };

  TilePass(const AttentionProblem &problem, const TileSweep &sweep)
      : TileSweep(sweep), problem(problem),
        own{static_cast<const T *>(problem.query), static_cast<const T *>(problem.incoming)},
        other{static_cast<const T *>(problem.key), static_cast<const T *>(problem.value)},
        factor(static_cast<A>(problem.factor)) {
    if (kind == SweepKind::ByKeys)
      std::swap(own, other);
  }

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

  SPARSE_INLINE A keyBias(int64_t place) const {
    return widen(static_cast<const T *>(problem.keyBias)[place]);
  }
  SPARSE_INLINE A bias(int64_t entry, int64_t head) const {
    return widen(static_cast<const T *>(problem.bias)[entry * problem.heads + head]);
  }
  SPARSE_INLINE void storeBiasGradient(int64_t entry, int64_t head, A gradient) const {
    static_cast<T *>(biasGradient)[entry * problem.heads + head] = narrow<T>(gradient);
  }

  SPARSE_INLINE bool isDropping() const { return problem.isDropping && problem.isDropping->bit; }
  /// What dropout multiplies a weight by.
  SPARSE_INLINE A kept(int64_t entry, int64_t head) const {
    const RandomSource &random = problem.random;
    uint64_t position =
        (random.rows ? random.startOf(entry) : random.first + entry * problem.heads) + head;
    auto words = random.pairAt<uint32_t>(position);
    return problem.dropout(A{1}, position % 2 == 0 ? words.even : words.odd);
  }

  SPARSE_INLINE const QuerySummary<A> &summary(int64_t place) const {
    return static_cast<const QuerySummary<A> *>(problem.summaries)[place];
  }

  AttentionProblem problem;
  Side own, other;
  A factor;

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
