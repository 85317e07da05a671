#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Structure/Ranges.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::kernels {

/// Shell's sort, which one thread of a GPU can run.
SPARSE_INLINE void sortByStart(ColumnRange *ranges, int64_t count) {
  int64_t gap = 1;
  while (gap < count / 3)
    gap = 3 * gap + 1;
  for (; gap > 0; gap /= 3)
    for (int64_t next = gap; next < count; ++next) {
      ColumnRange moving = ranges[next];
      int64_t place = next;
      for (; place >= gap && ranges[place - gap].start > moving.start; place -= gap)
        ranges[place] = ranges[place - gap];
      ranges[place] = moving;
    }
}

template <class Loops>
struct CommonRangeKernels final : RangeKernels {
  void normalize(Stream &stream, Array starts, Array ends, int64_t columnCount,
                 const RowRanges &ranges, int64_t *offsets) const override {
    auto normalizeRow = [=] SPARSE_DEVICE(int64_t row) {
      offsets[row] = 0;
      if (row == ranges.rowCount)
        return;
      ColumnRange *own = ranges.of(row);
      for (int64_t i = 0, given = row * ranges.perRow; i < ranges.perRow; ++i, ++given)
        own[i] = {IndexArray{starts}[given], IndexArray{ends}[given]};
      sortByStart(own, ranges.perRow);
      for (int64_t i = 0, reached = 0; i < ranges.perRow; ++i) {
        own[i].start = std::clamp(own[i].start, reached, columnCount);
        reached = own[i].end = std::clamp(own[i].end, own[i].start, columnCount);
        offsets[row] += own[i].end - own[i].start;
      }
    };
    Loops::forEach(stream, ranges.rowCount + 1, normalizeRow, 4 + 8 * ranges.perRow);
    Loops::scan(stream, offsets, ranges.rowCount + 1);
  }

  /// By pieces of equally many entries, as a row may be of any length.
  void listColumns(Stream &stream, const RowRanges &ranges, Array offsets, int64_t nnz,
                   Array columns) const override {
    int64_t pieceLength = std::max<int64_t>(32, ranges.perRow);
    auto listPiece = [=] SPARSE_DEVICE(int64_t piece) {
      int64_t first = piece * pieceLength;
      int64_t end = std::min(first + pieceLength, nnz);
      for (int64_t row = 0; first < end; ++row) {
        row = partitionPoint<int64_t>(row, ranges.rowCount, [=](int64_t candidate) {
          return IndexArray{offsets}[candidate + 1] <= first;
        });
        int64_t start = IndexArray{offsets}[row];
        for (const ColumnRange *range = ranges.of(row); range < ranges.of(row + 1); ++range) {
          int64_t stop = start + range->end - range->start;
          for (; first < std::min(stop, end); ++first)
            IndexArray{columns}.set(first, range->start + first - start);
          start = stop;
        }
      }
    };
    Loops::forEach(stream, ceilDiv(nnz, pieceLength), listPiece, pieceLength);
  }
};

} // namespace sparse_mlir::kernels
