// Finding the sites under a sliding window. A site's *key* is its row-major position in a grid, so
// the keys of a pattern rise, and searching them costs nothing for the empty part of the grid.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Support/Scalar.h"
#include "sparse-mlir/Support/Window.h"

namespace sparse_mlir::kernels {

/// Which source site each target site sees through each tap of a window.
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

/// Gives a position in a box the number `origin + sum(position[axis] * steps[axis])`.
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

  /// The most places from which the window sees one site.
  SPARSE_INLINE int64_t reach() const {
    return window.dilation == 1 ? (window.size + window.stride - 1) / window.stride : window.size;
  }
};

struct NeighbourKernels : KernelFamily {
  static constexpr const char *kName = "neighbours";

  /// The key of each entry of a pattern with rows, whose shape is the box; then `last`.
  virtual void makeKeys(Stream &stream, const PatternView &pattern, const KeyMap &map, int64_t last,
                        int64_t *keys) const = 0;
  /// For each of `count` keys, those of `slide.reach()` places that see it. The volume of a grid
  /// stands for no site.
  virtual void slide(Stream &stream, Array keys, int64_t count, const AxisSlide &slide,
                     int64_t *places) const = 0;
  /// Fills the rows and columns of `pattern` from its keys.
  virtual void splitKeys(Stream &stream, Array keys, const PatternView &pattern) const = 0;

  /// Fills `table` with where `corners[target]` plus the key of each tap is among `keys`. Both
  /// lists rise, and `keys` has one more element, above all that are sought.
  virtual void search(Stream &stream, const int64_t *keys, const int64_t *corners,
                      const KeyMap &taps, const NeighbourTable &table) const = 0;
  /// Fills `reversed`, whose sources are the targets of `table`.
  virtual void reverse(Stream &stream, const NeighbourTable &table,
                       const NeighbourTable &reversed) const = 0;

  /// Gives each target a row and a column, of `i32`, by which those that are not far apart and have
  /// neighbours at the same taps sort next to each other. Returns them with their bounds.
  virtual PatternView classify(Stream &stream, const NeighbourTable &table) const = 0;
  /// Fills `sorted` in its order.
  virtual void reorder(Stream &stream, const NeighbourTable &table,
                       const NeighbourTable &sorted) const = 0;
};

} // namespace sparse_mlir::kernels
