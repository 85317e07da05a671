#pragma once

#include "RangeBlocks.h"
#include "StripMerge.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

/// The steps that read a pattern's columns.
template <class Loops, class Team, class Index>
struct ListedTiling {
  static int64_t workOfStrip(const PatternView &pattern, const Strips &strips) {
    return 1 + pattern.nnz / strips.count();
  }

  static void sample(Stream &stream, const PatternView &pattern, const Strips &strips,
                     int64_t count, uint8_t *isStored) {
    const auto *offsets = pattern.offsets.as<Index>();
    const auto *columns = pattern.columns.as<Index>();
    auto look = [=] SPARSE_DEVICE(int64_t index) {
      // Steps of the golden ratio fall in with no period of the pattern.
      constexpr uint64_t kGolden = 0x9E3779B97F4A7C15;
      uint64_t fraction = (index / strips.height + 1) * kGolden;
      auto entry = static_cast<Index>(static_cast<__uint128_t>(fraction) * pattern.nnz >> 64);
      Strip strip = strips[strips.numberOf(
          rowOf<Index>(offsets, entry, 0, static_cast<Index>(pattern.rowCount - 1)))];
      int64_t row = index % strips.height;
      isStored[index] =
          row < strip.rows && findEntry(offsets, columns, static_cast<Index>(strip.firstRow + row),
                                        columns[entry]) >= 0;
    };
    Loops::forEach(stream, count * strips.height, look, 64);
  }

  static TileTotals countTiles(Stream &stream, const PatternView &pattern, TileDemand demand,
                               const DenseTiles &tiles) {
    int64_t strips = tiles.strips.count();
    auto *widths = stream.scratch<int64_t>(strips + 1);
    auto *entries = stream.scratch<int64_t>(strips + 1);
    const auto *offsets = pattern.offsets.as<Index>();
    auto measure = [=] SPARSE_DEVICE(int64_t index) {
      int64_t number = index / Team::kSize, width = 0, stored = 0;
      if (number < strips) {
        Strip strip = tiles.strips[number];
        stored = offsets[strip.firstRow + strip.rows] - offsets[strip.firstRow];
        for (StripMerge<Team, Index> merge(pattern, strip); stored > 0 && merge.step();) {
          width += countBits(merge.stored);
          if (width > demand.mostColumns || width * demand.leastEntriesPerColumn > stored)
            width = stored = 0;
        }
      }
      if (Team::lane() == 0) {
        tiles.firstTiles[number] = ceilDiv(width, kTileColumns);
        widths[number] = width;
        entries[number] = stored;
      }
    };
    Loops::forEach(stream, (strips + 1) * Team::kSize, measure, workOfStrip(pattern, tiles.strips));
    for (int64_t *counts : {tiles.firstTiles, widths, entries})
      Loops::scan(stream, counts, strips + 1);
    return {stream.read(tiles.firstTiles + strips), stream.read(widths + strips),
            stream.read(entries + strips)};
  }

  /// Fills the columns and the masks, and the widths and strips of the tiles.
  static void mergeStrips(Stream &stream, const PatternView &pattern, const DenseTiles &tiles) {
    auto fill = [=] SPARSE_DEVICE(int64_t index) {
      int64_t number = index / Team::kSize, height = tiles.strips.height;
      int64_t first = tiles.firstTiles[number], end = tiles.firstTiles[number + 1];
      if (first == end)
        return;
      int64_t place = first * kTileColumns;
      for (StripMerge<Team, Index> merge(pattern, tiles.strips[number]); merge.step();) {
        uint64_t *masks = tiles.masks + place / kTileColumns * height;
        int64_t shift = place % kTileColumns;
        merge.forEachRow([=](int row, uint64_t bits) {
          masks[row] |= bits << shift;
          if (uint64_t beyond = bits >> 1 >> (kTileColumns - 1 - shift))
            masks[height + row] |= beyond;
        });
        for (uint64_t bits = merge.stored; bits != 0; bits &= bits - 1, ++place)
          if (place % Team::kSize == Team::lane())
            tiles.columns[place] = merge.firstColumn + lowestBit(bits);
      }
      for (int64_t tile = first + Team::lane(); tile < end; tile += Team::kSize) {
        int64_t width = std::min(int64_t{kTileColumns}, place - tile * kTileColumns);
        tiles.tiles[tile] = {-1, static_cast<int32_t>(width), static_cast<int32_t>(tile),
                             static_cast<int32_t>(number)};
      }
    };
    Loops::forEach(stream, tiles.strips.count() * Team::kSize, fill,
                   workOfStrip(pattern, tiles.strips));
  }

  static void listRemainder(Stream &stream, const PatternView &pattern, const DenseTiles &tiles,
                            const PatternView &remainder, Array order) {
    const auto *from = pattern.offsets.as<Index>();
    auto *offsets = remainder.offsets.as<Index>();
    int64_t rows = pattern.rowCount;
    Loops::forEach(stream, rows + 1, [=] SPARSE_DEVICE(int64_t row) {
      const int64_t *first = tiles.firstTiles + tiles.strips.numberOf(row);
      offsets[row] = row < rows && first[0] == first[1] ? from[row + 1] - from[row] : 0;
    });
    Loops::scan(stream, offsets, rows + 1);
    Loops::forEachRun(stream, remainder.nnz, [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      Index row = 0;
      for (auto entry = static_cast<Index>(begin); entry < end; ++entry) {
        if (entry >= offsets[row + 1])
          row = rowOf<Index>(offsets, entry, row, static_cast<Index>(rows - 1));
        Index source = from[row] + (entry - offsets[row]);
        static_cast<Index *>(order.data)[entry] = source;
        static_cast<Index *>(remainder.columns.data)[entry] =
            static_cast<const Index *>(pattern.columns.data)[source];
      }
    });
  }
};

template <class Loops, class Team>
struct CommonTilingKernels final : TilingKernels {
  void sampleColumns(Stream &stream, const PatternView &pattern, const Strips &strips,
                     int64_t count, uint8_t *isStored) const override {
    dispatch<IndexTypes>(pattern.indexType(), [&]<class Index>() {
      ListedTiling<Loops, Team, Index>::sample(stream, pattern, strips, count, isStored);
    });
  }

  TileTotals countTiles(Stream &stream, const PatternView &pattern, TileDemand demand,
                        const DenseTiles &tiles) const override {
    return dispatch<IndexTypes>(pattern.indexType(), [&]<class Index>() {
      return ListedTiling<Loops, Team, Index>::countTiles(stream, pattern, demand, tiles);
    });
  }

  void fillTiles(Stream &stream, const PatternView &pattern,
                 const DenseTiles &tiles) const override {
    dispatch<IndexTypes>(pattern.indexType(), [&]<class Index>() {
      ListedTiling<Loops, Team, Index>::mergeStrips(stream, pattern, tiles);
    });
    int64_t height = tiles.strips.height;
    auto simplify = [=] SPARSE_DEVICE(int64_t number) {
      DenseTile &tile = tiles.tiles[number];
      const int32_t *columns = tiles.columns + number * kTileColumns;
      if (columns[tile.width - 1] - columns[0] == tile.width - 1)
        tile.firstColumn = columns[0];
      uint64_t inAll = firstBits(tile.width);
      for (int row = 0, rows = tiles.strips[tile.strip].rows; row < rows; ++row)
        inAll &= tiles.masks[number * height + row];
      if (inAll == firstBits(tile.width))
        tile.maskSet = -1;
    };
    Loops::forEach(stream, tiles.count, simplify, height);
    auto rankRow = [=] SPARSE_DEVICE(int64_t index) {
      const int64_t *first = tiles.firstTiles + index / height;
      int32_t rank = 0;
      for (int64_t at = first[0] * height + index % height; at < first[1] * height; at += height) {
        tiles.ranks[at] = rank;
        rank += countBits(tiles.masks[at]);
      }
    };
    Loops::forEach(stream, tiles.strips.count() * height, rankRow,
                   1 + tiles.count / tiles.strips.count());
  }

  void listRemainder(Stream &stream, const PatternView &pattern, const DenseTiles &tiles,
                     const PatternView &remainder, Array order) const override {
    dispatch<IndexTypes>(pattern.indexType(), [&]<class Index>() {
      ListedTiling<Loops, Team, Index>::listRemainder(stream, pattern, tiles, remainder, order);
    });
  }

  void countBlocks(Stream &stream, const RowRanges &ranges, const Strips &strips,
                   int64_t *offsets) const override {
    auto count = [=] SPARSE_DEVICE(int64_t number) {
      int64_t blocks = 0;
      if (number < strips.count())
        forEachRunOfBlocks(ranges, strips[number],
                           [&](int64_t first, int64_t end) { blocks += end - first; });
      offsets[number] = blocks;
    };
    Loops::forEach(stream, strips.count() + 1, count, strips.height * (4 + ranges.perRow));
    Loops::scan(stream, offsets, strips.count() + 1);
  }

  void listBlocks(Stream &stream, const RowRanges &ranges, const Strips &strips,
                  const int64_t *offsets, Array columns) const override {
    auto list = [=] SPARSE_DEVICE(int64_t number) {
      int64_t next = offsets[number];
      forEachRunOfBlocks(ranges, strips[number], [&](int64_t first, int64_t end) {
        for (int64_t block = first; block < end; ++block)
          IndexArray{columns}.set(next++, block);
      });
    };
    Loops::forEach(stream, strips.count(), list, strips.height * (4 + ranges.perRow));
  }

  void selectPartial(Stream &stream, const RangeBlocks &blocks,
                     SelectionWord *words) const override {
    Loops::select(stream, blocks.blocks.nnz, words, [=] SPARSE_DEVICE(int64_t number) {
      return !RangeBlock(blocks, number).isFull();
    });
  }

  void describeBlocks(Stream &stream, const RangeBlocks &blocks, const SelectionView &partial,
                      const DenseTiles &tiles) const override {
    Loops::forEach(stream, tiles.strips.count() + 1, [=] SPARSE_DEVICE(int64_t number) {
      tiles.firstTiles[number] = IndexArray{blocks.blocks.offsets}[number];
    });
    auto describe = [=] SPARSE_DEVICE(int64_t number) {
      RangeBlock block(blocks, number);
      if (partial.contains(number)) {
        block.tile.maskSet = static_cast<int32_t>(partial.rank(number));
        block.writeMasks(blocks.isTransposed, tiles.masks + partial.rank(number) * kTileColumns);
      }
      tiles.tiles[number] = block.tile;
    };
    Loops::forEach(stream, tiles.count, describe, kTileColumns);
  }
};

} // namespace sparse_mlir::kernels
