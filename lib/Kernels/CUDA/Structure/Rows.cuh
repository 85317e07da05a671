// From offsets to rows and back.
#pragma once

#include "Kernels/CUDA/Core/Loops.cuh"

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

/// A search for each row costs the same however the entries are spread.
template <class Index>
__global__ void compressRows(const Index *rows, Index nnz, Index rowCount, Index *offsets) {
  if (int64_t row = threadIndex(); row <= rowCount)
    offsets[row] = partitionPoint<Index>(0, nnz, [=](Index entry) { return rows[entry] < row; });
}

} // namespace sparse_mlir::kernels::cuda
