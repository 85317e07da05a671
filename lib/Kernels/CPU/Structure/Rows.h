#pragma once

#include "Kernels/Common/Core/Loops.h"

#include <algorithm>

namespace sparse_mlir::kernels::cpu {

/// Writes the rows of the entries in `[begin, end)`, of which the first is in `row` or later.
template <class Index>
SPARSE_INLINE void fillRows(const Index *offsets, Index row, Index begin, Index end, Index *rows) {
  // Writing past a row's end, over what later rows will write again, spares most rows a loop.
  constexpr Index kStride = 16;
  Index count = end - begin;
  for (Index done = 0; done < count; ++row) {
    Index rowEnd = std::min(offsets[row + 1], end) - begin;
    if (rowEnd + kStride <= count) {
      do {
        for (Index lane = 0; lane < kStride; ++lane)
          (rows + done)[lane] = row;
        done += kStride;
      } while (done < rowEnd);
    } else if (rowEnd > done) {
      std::fill(rows + done, rows + rowEnd, row);
    }
    done = rowEnd;
  }
}

} // namespace sparse_mlir::kernels::cpu
