#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

/// Sizes or strides as a plain array, which a GPU kernel can take as a parameter.
struct PerAxis {
  int64_t values[Shape::kCapacity] = {};

  explicit PerAxis(const Shape &shape) { std::ranges::copy(shape, values); }
  SPARSE_INLINE int64_t operator[](int64_t axis) const { return values[axis]; }
};

/// Calls `visit(axis, coordinate)` for each of the dimensions that make up a row.
template <class Visit>
SPARSE_INLINE void visitRow(int64_t row, const PerAxis &sizes, int64_t rank, const Visit &visit) {
  for (int64_t axis = rank - 2; axis > 0; --axis) {
    visit(axis, row % sizes[axis]);
    row /= sizes[axis];
  }
  if (rank > 1)
    visit(0, row);
}

template <class Loops>
struct CommonPatternKernels : PatternKernels {
  void take(Stream &stream, Array from, Array order, int64_t count, Array to) const override {
    IndexArray source(from), places(order), target(to);
    Loops::forEach(stream, count,
                   [=] SPARSE_DEVICE(int64_t i) { target.set(i, source[places ? places[i] : i]); });
  }

  void linearize(Stream &stream, const UncheckedIndices &indices, Array outer,
                 Array to) const override {
    IndexArray source(indices.array), above(outer), target(to);
    int64_t size = indices.size, lowest = indices.lowest, firstPosition = indices.firstPosition;
    Fault *fault = indices.check.fault;
    int64_t checkId = indices.check.id;
    Loops::forEach(stream, indices.count, [=] SPARSE_DEVICE(int64_t i) {
      int64_t index = source[i];
      if (index < lowest || index >= size) [[unlikely]] {
        Loops::report({fault, static_cast<int32_t>(checkId)}, firstPosition + i, index);
        index = 0;
      }
      target.set(i, (above ? above[i] * size : 0) + (index < 0 ? index + size : index));
    });
  }

  void checkOffsets(Stream &stream, Array offsets, int64_t rowCount, int64_t nnz, Check start,
                    Check fall, Check end) const override {
    IndexArray source(offsets);
    Loops::forEach(stream, 1, [=] SPARSE_DEVICE(int64_t) {
      if (source[0] != 0)
        Loops::report(start, 0, source[0]);
      else if (source[rowCount] != nnz)
        Loops::report(end, rowCount, source[rowCount]);
    });
    Loops::forEach(stream, rowCount, [=] SPARSE_DEVICE(int64_t row) {
      if (source[row + 1] < source[row])
        Loops::report(fall, row + 1, source[row + 1]);
    });
  }

  void unravel(Stream &stream, const PatternView &pattern, const Shape &shape,
               Array coords) const override {
    IndexArray rows(pattern.rows), columns(pattern.columns), target(coords);
    PerAxis sizes(shape);
    int64_t rank = shape.rank(), nnz = pattern.nnz;
    Loops::forEach(stream, nnz, [=] SPARSE_DEVICE(int64_t i) {
      visitRow(rows[i], sizes, rank,
               [&](int64_t axis, int64_t coordinate) { target.set(axis * nnz + i, coordinate); });
      target.set((rank - 1) * nnz + i, columns[i]);
    });
  }

  void permute(Stream &stream, const PatternView &pattern, const Shape &shape,
               const Shape &permutation, Array rows, Array columns) const override {
    int rank = shape.rank();
    Shape rowStrides = Shape::filled(rank, 0);
    int64_t stride = 1;
    for (int axis = rank - 2; axis >= 0; --axis) {
      rowStrides[static_cast<int>(permutation[axis])] = stride;
      stride *= shape[static_cast<int>(permutation[axis])];
    }
    IndexArray oldRows(pattern.rows), oldColumns(pattern.columns);
    IndexArray newRows(rows), newColumns(columns);
    PerAxis sizes(shape), strides(rowStrides);
    int64_t columnAxis = permutation.back();
    Loops::forEach(stream, pattern.nnz, [=] SPARSE_DEVICE(int64_t i) {
      int64_t column = oldColumns[i];
      int64_t row = column * strides[rank - 1];
      visitRow(oldRows[i], sizes, rank, [&](int64_t axis, int64_t coordinate) {
        row += coordinate * strides[axis];
        column = axis == columnAxis ? coordinate : column;
      });
      newRows.set(i, row);
      newColumns.set(i, column);
    });
  }

  void repeat(Stream &stream, const PatternView &pattern,
              const PatternView &result) const override {
    tile(stream, pattern.columns, pattern.nnz, 0, result.columns, result.nnz);
    if (result.rows)
      tile(stream, pattern.rows, pattern.nnz, pattern.rowCount, result.rows, result.nnz);
    else
      tile(stream, pattern.offsets, std::max<int64_t>(pattern.rowCount, 1), pattern.nnz,
           result.offsets, result.rowCount + 1);
  }

  /// Fills `to` with copies of the first `period` indices, each `step` above the one before.
  static void tile(Stream &stream, Array from, int64_t period, int64_t step, Array to,
                   int64_t count) {
    IndexArray source(from), target(to);
    Loops::forEachRun(stream, count, [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      for (int64_t first = begin - begin % period; first < end; first += period) {
        int64_t shift = first / period * step;
        for (int64_t i = std::max(begin, first); i < std::min(end, first + period); ++i)
          target.set(i, source[i - first] + shift);
      }
    });
  }

  void selectNonzeros(Stream &stream, const TensorView &dense, int64_t count,
                      SelectionWord *words) const override {
    // A complex number is two floats, and a float is zero if all its bits but the sign are.
    DType dtype = dense.array.dtype;
    int parts = isComplex(dtype) ? 2 : 1;
    int64_t width = count == 0 ? 0 : dense.shape.elements() / count * parts;
    dispatchSize(sizeOf(dtype) / parts, [&]<class Word>() {
      if constexpr (std::is_integral_v<Word>) {
        auto mask = static_cast<Word>(std::numeric_limits<Word>::max() >> !isInteger(dtype));
        selectBlocks(stream, dense.array.as<const Word>(), count, width, mask, words);
      }
    });
  }

  template <class Word>
  static void selectBlocks(Stream &stream, const Word *blocks, int64_t count, int64_t width,
                           Word mask, SelectionWord *words) {
    Loops::select(stream, count, words, [=] SPARSE_DEVICE(int64_t block) {
      if (width == 1)
        return (blocks[block] & mask) != 0;
      for (int64_t i = block * width; i < (block + 1) * width; ++i)
        if ((blocks[i] & mask) != 0)
          return true;
      return false;
    });
  }

  void fromSelection(Stream &stream, const SelectionView &selection,
                     const PatternView &result) const override {
    IndexArray rows(result.rows), columns(result.columns);
    int64_t columnCount = result.columnCount;
    Loops::forEachSelected(stream, selection, [=] SPARSE_DEVICE(int64_t entry, int64_t position) {
      rows.set(entry, position / columnCount);
      columns.set(entry, position % columnCount);
    });
  }
};

} // namespace sparse_mlir::kernels
