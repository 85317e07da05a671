// Stable sorts of indices. All arrays of one call have one index type.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Selection.h"

namespace sparse_mlir::kernels {

struct SortKernels : KernelFamily {
  static constexpr const char *kName = "sort";

  /// Fills the offsets and the order of `grouping` from the key of each item. If `payload` is not
  /// null, `sortedPayload[i] = payload[order[i]]`.
  virtual void group(Stream &stream, Array keys, const GroupingView &grouping, Array payload,
                     Array sortedPayload) const = 0;

  /// Whether a square pattern is symmetric. If so, `mirrors` gets the *mirror* of each entry `(i,
  /// j)`: the number of the entry `(j, i)`. The pattern has offsets, and except on the host also
  /// rows. Waits for the device.
  virtual bool findMirrors(Stream &stream, const PatternView &pattern, Array mirrors) const = 0;

  // Below, `entries` has rows and columns, in any order and with repeats.

  /// Whether the entries are in row-major order and, if `strictly`, free of repeats. Without
  /// `rows`, only the columns count. Waits for the device.
  virtual bool areSorted(Stream &stream, const PatternView &entries, bool strictly) const = 0;
  /// Sorts in place by row and, if `byColumn`, then by column; `order` gets where each came from.
  virtual void sort(Stream &stream, const PatternView &entries, bool byColumn,
                    Array order) const = 0;
  /// Selects the entries that differ from the one before.
  virtual void selectFirsts(Stream &stream, const PatternView &entries,
                            SelectionWord *words) const = 0;
  /// Writes the selected positions, and then the selection's size.
  virtual void list(Stream &stream, const SelectionView &selection, Array positions) const = 0;
};

} // namespace sparse_mlir::kernels
