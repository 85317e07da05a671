// The work list of the sparse softmax on a GPU. A *window* is a range of entries of a fixed size
// that holds as many consecutive whole rows as fit; one block takes it. A row that fits in no
// window is *long*, and is listed apart.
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

/// A long row, or one part of it. The parts of a row are adjacent in the list.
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
  /// A bit for each entry, set if it is the last of its row. Zeros for one more window follow.
  uint32_t *ends;
  /// The longest rows come first, and apart from that in no fixed order.
  LongRowPart *parts;
  int64_t partCount;
  /// All rows of several parts are among this many leading ones.
  int64_t leadingCount;

  /// Rows that start within this many entries fit in one window, unless the last of them is long.
  static int64_t stepFor(int64_t windowSize) { return windowSize / 16 * 15; }
  /// There are no more parts of long rows than this, and at most three times as many windows.
  static int64_t mostParts(int64_t nnz, int64_t windowSize) {
    return nnz / stepFor(windowSize) + 1;
  }
};

struct RowWindowKernels : KernelFamily {
  static constexpr const char *kName = "row windows";

  /// Fills the arrays and sets the counts. `ends` must start as zeros. The list of parts grows both
  /// ways, so `parts` must point to the middle of an array of twice `mostParts`.
  virtual void find(Stream &stream, Array offsets, int64_t rowCount, int64_t nnz,
                    int64_t windowSize, RowWindows &windows) const = 0;
};

} // namespace sparse_mlir::kernels
