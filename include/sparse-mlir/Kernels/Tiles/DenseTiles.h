// A pattern cut into dense tiles, which kernels multiply as they would dense matrices.
//
// A *strip* is a few consecutive rows of one matrix of the pattern's batch. The columns that any of
// them stores are put side by side, and cut into *tiles*. So a block, a band and the unknowns of
// one node of a mesh all fill their tiles, wherever their columns lie.
#pragma once

#include "sparse-mlir/Kernels/Core/RowRanges.h"
#include "sparse-mlir/Kernels/Core/Selection.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::kernels {

/// A tile's row is one word of bits. No strip has more rows either.
constexpr int kTileColumns = kWordBits;

/// `count` is from 0 to `kWordBits`.
SPARSE_INLINE uint64_t firstBits(int64_t count) {
  return count >= kWordBits ? ~uint64_t{0} : (uint64_t{1} << count) - 1;
}

/// `bits` is not 0.
SPARSE_INLINE int lowestBit(uint64_t bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(bits)) - 1;
#else
  return std::countr_zero(bits);
#endif
}

/// One way in which a kernel can take tiles.
struct TileRule {
  int height;
  /// A column of a strip takes as long as this many entries take the kernel that goes by rows.
  double columnCost;
  /// Where rows may take the remainder, they get the strips with more columns. One thread takes a
  /// whole strip, and its sums must stay short.
  int64_t widestStrip = 1 << 16;
};

struct Strip {
  /// Of the pattern's batch.
  int64_t member;
  int64_t firstRow;
  int rows;
};

/// How the rows of a pattern fall into strips. No size is 0.
struct Strips {
  int64_t members;
  int64_t memberRows;
  int64_t memberColumns;
  int64_t height;

  SPARSE_INLINE int64_t perMember() const { return ceilDiv(memberRows, height); }
  SPARSE_INLINE int64_t count() const { return members * perMember(); }
  SPARSE_INLINE int64_t numberOf(int64_t row) const {
    return row / memberRows * perMember() + row % memberRows / height;
  }
  SPARSE_INLINE Strip operator[](int64_t number) const {
    int64_t member = number / perMember(), first = number % perMember() * height;
    return {member, member * memberRows + first,
            static_cast<int>(first + height < memberRows ? height : memberRows - first)};
  }
};

struct alignas(16) DenseTile {
  /// -1 unless its columns are consecutive.
  int32_t firstColumn;
  /// From 1 to `kTileColumns`.
  int32_t width;
  /// Which set of `DenseTiles::masks` is its own. -1 if every row of its strip is full.
  int32_t maskSet;
  int32_t strip;

  SPARSE_INLINE bool isFull() const { return maskSet < 0; }
};

struct DenseTiles {
  Strips strips;
  int64_t count;
  /// `[strips.count() + 1]`. A strip that is left to the kernels for rows has no tiles.
  int64_t *firstTiles;
  DenseTile *tiles;
  /// `[sets, height]`: for each row, a bit for each of the tile's columns that it stores.
  uint64_t *masks;
  /// The rest is null for a pattern of ranges. `[count, kTileColumns]`.
  int32_t *columns;
  /// `[count, height]`: how many entries each row has in the tiles before this one.
  int32_t *ranks;

  /// `place` is below the tile's width.
  SPARSE_INLINE int32_t column(int64_t number, const DenseTile &tile, int place) const {
    return tile.firstColumn >= 0 ? tile.firstColumn + place
                                 : columns[number * kTileColumns + place];
  }
  /// `row` is one that the strip has.
  SPARSE_INLINE uint64_t mask(const DenseTile &tile, int row) const {
    return tile.isFull() ? firstBits(tile.width) : masks[tile.maskSet * strips.height + row];
  }
  SPARSE_INLINE int32_t rank(int64_t number, int row) const {
    return ranks[number * strips.height + row];
  }
};

} // namespace sparse_mlir::kernels
