#pragma once

#include "../Common/Loops.h"

namespace sparse_mlir::kernels::cuda {

/// Finds the rows of rising entries, all of which are in `[firstRow, lastRow]`.
template <class Index>
class RowCursor {
public:
  __device__ RowCursor(const Index *offsets, Index firstRow, Index lastRow)
      : offsets_(offsets), lastRow_(lastRow), row_(firstRow), rowEnd_(offsets[firstRow + 1]) {}

  __device__ Index rowAt(Index entry) {
    if (entry >= rowEnd_) {
      rowEnd_ = offsets_[++row_ + 1];
      if (entry >= rowEnd_) {
        row_ = rowOf<Index>(offsets_, entry, row_ + 1, lastRow_);
        rowEnd_ = offsets_[row_ + 1];
      }
    }
    return row_;
  }

private:
  const Index *offsets_;
  Index lastRow_;
  Index row_;
  Index rowEnd_;
};

} // namespace sparse_mlir::kernels::cuda
