// Finding a pattern's dense tiles.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Tiles/DenseTiles.h"

namespace sparse_mlir::kernels {

/// What `countTiles` adds up over the strips that it gives tiles.
struct TileTotals {
  int64_t tiles;
  int64_t columns;
  int64_t entries;
};

/// Which strips get tiles.
struct TileDemand {
  double leastEntriesPerColumn;
  int64_t mostColumns;
};

/// A pattern of ranges in strips of `kTileColumns` rows, or its transpose. Its tiles are the
/// aligned squares that hold an entry.
struct RangeBlocks {
  /// Not transposed.
  RowRanges ranges;
  bool isTransposed;
  Strips strips;
  /// A row for each strip and an entry for each square, with both offsets and rows.
  PatternView blocks;
};

/// Patterns have entries and offsets, and under 2^31 rows and columns.
struct TilingKernels : KernelFamily {
  static constexpr const char *kName = "tiling";

  /// For `count` entries spread over the pattern, whether each row of the entry's strip stores its
  /// column: `[count, height]`.
  virtual void sampleColumns(Stream &stream, const PatternView &pattern, const Strips &strips,
                             int64_t count, uint8_t *isStored) const = 0;
  /// Fills `tiles.firstTiles`. Waits for the device.
  virtual TileTotals countTiles(Stream &stream, const PatternView &pattern, TileDemand demand,
                                const DenseTiles &tiles) const = 0;
  /// Fills the other arrays, of which `masks` starts as zeros.
  virtual void fillTiles(Stream &stream, const PatternView &pattern,
                         const DenseTiles &tiles) const = 0;
  /// Fills the offsets and columns of the strips without tiles, and for each of their entries its
  /// number in `pattern`. All arrays have the pattern's index type.
  virtual void listRemainder(Stream &stream, const PatternView &pattern, const DenseTiles &tiles,
                             const PatternView &remainder, Array order) const = 0;

  /// The offsets and then the columns of `RangeBlocks::blocks`, not transposed.
  virtual void countBlocks(Stream &stream, const RowRanges &ranges, const Strips &strips,
                           int64_t *offsets) const = 0;
  virtual void listBlocks(Stream &stream, const RowRanges &ranges, const Strips &strips,
                          const int64_t *offsets, Array columns) const = 0;
  /// Selects the squares that are not full.
  virtual void selectPartial(Stream &stream, const RangeBlocks &blocks,
                             SelectionWord *words) const = 0;
  /// Fills `firstTiles`, `tiles` and a set of `masks` for each square that is selected.
  virtual void describeBlocks(Stream &stream, const RangeBlocks &blocks,
                              const SelectionView &partial, const DenseTiles &tiles) const = 0;
};

} // namespace sparse_mlir::kernels
