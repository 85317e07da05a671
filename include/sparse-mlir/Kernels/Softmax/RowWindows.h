// Rows for a device whose threads take runs of entries. A window has a fixed size, and as many
// consecutive rows as fit. A row that fits in none is *long*, and listed apart.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::kernels {

struct alignas(8) Window {
  static constexpr int kAlignment = 32;

  SPARSE_INLINE int64_t origin() const { return int64_t{alignedOrigin} * kAlignment; }

  uint32_t alignedOrigin;
  /// The entries of its rows, counted from the origin.
  uint16_t first, end;
};

/// All of a long row, or one of its parts. These are neighbours in the list.
struct LongRowPart {
  int64_t firstEntry;
  int64_t length;
  /// Which of its row's parts it is, and how many those are.
  int32_t number, partCount;
};

struct RowWindows {
  /// In no fixed order.
  Window *windows;
  int64_t count;
  /// A bit for each entry, set if it is the last of its row; and for one window more.
  uint32_t *ends;
  /// The longest rows come first, and apart from that in no fixed order.
  LongRowPart *parts;
  int64_t partCount;
  /// All rows of several parts are among this many leading ones.
  int64_t leadingCount;

  /// The rows that start in so many entries fit in a window, if the last is short.
  static int64_t stepFor(int64_t windowSize) { return windowSize / 16 * 15; }
  /// There are no more parts of long rows than this, and at most three times as many windows.
  static int64_t mostParts(int64_t nnz, int64_t windowSize) {
    return nnz / stepFor(windowSize) + 1;
  }
};

struct RowWindowKernels : KernelFamily {
  static constexpr const char *kName = "row windows";

  /// Fills the arrays and sets the counts. `ends` starts as zeros, and `parts` starts in the middle
  /// of a room for twice `mostParts`.
  virtual void find(Stream &stream, Array offsets, int64_t rowCount, int64_t nnz,
                    int64_t windowSize, RowWindows &windows) const = 0;
};

} // namespace sparse_mlir::kernels
