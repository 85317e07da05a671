// Rows for a device whose threads take runs of entries. Windows of a fixed size start at regular
// steps and overlap a little. A row belongs to the window in whose step it starts, unless it
// reaches beyond that window: then it is *long*, and listed apart.
#pragma once

#include "sparse-mlir/Kernels/IndexArray.h"

namespace sparse_mlir::kernels {

/// The entries of a window's rows, counted from its start.
struct alignas(4) WindowRows {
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
  /// Between the starts of windows, in entries. A multiple of 32.
  int64_t step;
  int64_t count;
  WindowRows *rows;
  /// A bit for each entry, set if it is the last of its row; and for one window more.
  uint32_t *ends;
  /// The longest rows come first, and apart from that in no fixed order.
  LongRowPart *parts;
  int64_t partCount;
  int64_t cutRowCount;

  static int64_t stepFor(int64_t windowSize) { return windowSize / 16 * 15; }
};

struct RowWindowKernels : KernelFamily {
  static constexpr const char *kName = "row windows";

  /// Fills the arrays and sets the last two counts. `rows` and `ends` start as zeros, and `parts`
  /// starts in the middle of a room for four in each window.
  virtual void find(Stream &stream, Array offsets, int64_t rowCount, int64_t windowSize,
                    RowWindows &windows) const = 0;
};

} // namespace sparse_mlir::kernels
