// The neighbour search of a sparse convolution. A *site* is a stored position of a grid, and a
// *tap* is one position of the window. Sites of the input are *sources*, and those of the output
// *targets*. A site's *key* is its row-major position, so the keys of a pattern are sorted, and a
// search among them costs nothing for the empty part of the grid.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Selection.h"
#include "sparse-mlir/Support/Scalar.h"
#include "sparse-mlir/Support/Window.h"

namespace sparse_mlir::kernels {

/// Which source each target reads through each tap; also known as a rulebook or kernel map.
struct NeighbourTable {
  static constexpr int32_t kAbsent = -1;

  int64_t taps;
  int64_t sourceCount;
  int64_t targetCount;
  /// `[taps, targetCount]`.
  int32_t *sources;
  /// The target that each column of `sources` is for; null for 0, 1, 2, ...
  const int32_t *order;

  SPARSE_INLINE int32_t *ofTap(int64_t tap) const { return sources + tap * targetCount; }
};

/// An affine map from the positions of a box to keys: `origin + sum(position[axis] * steps[axis])`.
struct KeyMap {
  int64_t rank;
  int64_t origin;
  int64_t sizes[1 + kMostWindowAxes];
  int64_t steps[1 + kMostWindowAxes];
};

/// Slides a window along the middle dimension of a grid `[outer, size, inner]`, which gives a grid
/// `[outer, places, inner]`.
struct AxisSlide {
  WindowAxis window;
  int64_t outer, size, places, inner;

  /// The most window positions that can cover one site.
  SPARSE_INLINE int64_t reach() const {
    return window.dilation == 1 ? (window.size + window.stride - 1) / window.stride : window.size;
  }
};

/// Slides along some axes, one after the other.
struct Slides {
  int64_t count;
  AxisSlide axes[kMostWindowAxes];

  SPARSE_INLINE int64_t reach() const {
    int64_t product = 1;
    for (int64_t axis = 0; axis < count; ++axis)
      product *= axes[axis].reach();
    return product;
  }
};

struct NeighbourKernels : KernelFamily {
  static constexpr const char *kName = "neighbours";

  /// Writes the key of each entry, and then the sentinel `last`. The pattern must have its `rows`,
  /// and its shape is the box of `map`.
  virtual void makeKeys(Stream &stream, const PatternView &pattern, const KeyMap &map, int64_t last,
                        int64_t *keys) const = 0;
  /// For each site, writes the `slides.reach()` window positions that cover it to `places`. The
  /// unused slots, and one more at the end, get the first column of a row below the output grid.
  /// Both patterns have their `rows`.
  virtual void slide(Stream &stream, const PatternView &sites, const Slides &slides,
                     const PatternView &places) const = 0;
  /// Fills the rows and columns of `kept` with the first selected entries.
  virtual void keep(Stream &stream, const PatternView &entries, const SelectionView &selection,
                    const PatternView &kept) const = 0;

  /// Fills `table` by looking up `corners[target]` plus the key of each tap among `keys`. Both
  /// lists are sorted, and `keys` ends in a sentinel above every key that is sought.
  virtual void search(Stream &stream, const int64_t *keys, const int64_t *corners,
                      const KeyMap &taps, const NeighbourTable &table) const = 0;
  /// Fills `reversed`, whose sources are the targets of `table`.
  virtual void reverse(Stream &stream, const NeighbourTable &table,
                       const NeighbourTable &reversed) const = 0;

  /// Gives each target a sort key, as a row and a column of `i32`. Sorting by it brings together
  /// nearby targets that have neighbours at the same taps, so that a tile can skip the other taps.
  virtual PatternView classify(Stream &stream, const NeighbourTable &table) const = 0;
  /// Fills `sorted` with the columns of `table`, in the order `sorted.order`.
  virtual void reorder(Stream &stream, const NeighbourTable &table,
                       const NeighbourTable &sorted) const = 0;
};

} // namespace sparse_mlir::kernels
