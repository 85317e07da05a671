#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "StoredEntries.h"
#include "sparse-mlir/Kernels/Tiles/TileProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

/// An operand's Inf or NaN leaves no element of its column finite. So a thread goes down some rows
/// of one column only until it finds an element that is.
template <class Loops, class T>
void recomputeNansByColumns(Stream &stream, const SpmmProblem &problem) {
  constexpr int64_t kRows = 256;
  int64_t rows = problem.pattern.rowCount, width = problem.shape.width();
  // The members of a batch may each have an operand of their own.
  int64_t memberRows = problem.dense.rowsPerMember > 0 ? problem.dense.patternRowsPerMember : rows;
  Strips strips{rows / memberRows, memberRows, width, kRows};
  int64_t count = strips.count();
  auto recompute = [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
    for (int64_t line = begin / width; line * width < end; ++line) {
      int64_t copy = line / count;
      Strip strip = strips[line % count];
      for (int64_t column = std::max<int64_t>(begin - line * width, 0);
           column < std::min(end - line * width, width); ++column)
        for (int64_t row = strip.firstRow; row < strip.firstRow + strip.rows; ++row) {
          T &element = problem.resultRow<T>(copy, row)[column];
          auto value = widen(element);
          // `relu` makes 0 of -Inf.
          if (std::isfinite(value) && (value != 0 || !problem.epilogue.relu))
            break;
          if (std::isnan(value))
            element = fromStoredEntries<T>(problem, copy, row, column);
        }
    }
  };
  Loops::forEachRun(stream, problem.shape.copies * count * width, recompute);
}

template <class Loops>
struct CommonDenseProductKernels : DenseProductKernels {
  void selectEntries(Stream &stream, const PatternView &pattern,
                     SelectionWord *words) const override {
    int64_t width = pattern.columnCount;
    auto fill = [=] SPARSE_DEVICE(int64_t index) {
      IndexArray offsets{pattern.offsets}, columns{pattern.columns};
      int64_t first = index * kWordBits, row = first / width, column = first - row * width;
      int64_t entry = partitionPoint<int64_t>(offsets[row], offsets[row + 1],
                                              [=](int64_t i) { return columns[i] < column; });
      SelectionWord word{0, entry};
      for (; row < pattern.rowCount && column > -kWordBits; ++row, column -= width)
        for (int64_t end = offsets[row + 1]; entry < end && columns[entry] - column < kWordBits;
             ++entry)
          word.bits |= uint64_t{1} << (columns[entry] - column);
      words[index] = word;
    };
    Loops::forEach(stream, ceilDiv(pattern.rowCount * width, kWordBits), fill, kWordBits);
  }

  void recomputeNans(Stream &stream, const SpmmProblem &problem) const override {
    dispatch<FloatTypes>(problem.values.dtype,
                         [&]<class T>() { recomputeNansByColumns<Loops, T>(stream, problem); });
  }
};

} // namespace sparse_mlir::kernels
