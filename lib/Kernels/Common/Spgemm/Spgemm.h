// What the products of two sparse matrices share across devices.
#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Kernels/Spgemm/Spgemm.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

/// A `PatternView` with offsets, and with its index type known.
template <class Index>
struct CompressedRows {
  explicit CompressedRows(const PatternView &pattern)
      : offsets(pattern.offsets.as<Index>()), columns(pattern.columns.as<Index>()),
        rowCount(static_cast<Index>(pattern.rowCount)), nnz(static_cast<Index>(pattern.nnz)) {}

  SPARSE_INLINE Index lengthOf(Index row) const { return offsets[row + 1] - offsets[row]; }
  /// The first of the entries `[begin, end)` of one row whose column is not below `column`.
  SPARSE_INLINE Index seek(Index begin, Index end, Index column) const {
    return partitionPoint<Index>(begin, end, [&](Index entry) { return columns[entry] < column; });
  }

  const Index *offsets;
  const Index *columns;
  Index rowCount;
  Index nnz;
};

/// The entries of one row, with the values of one head.
template <class T, class Index>
struct SparseRow {
  SPARSE_INLINE SparseRow(const CompressedRows<Index> &matrix, const void *allValues, int64_t head,
                          Index row)
      : columns(matrix.columns + matrix.offsets[row]),
        values(static_cast<const T *>(allValues) + head * matrix.nnz + matrix.offsets[row]),
        length(matrix.lengthOf(row)) {}

  const Index *columns;
  const T *values;
  Index length;
};

/// Whether the dot product of two rows can have more than a run of terms.
template <class T, class Index>
SPARSE_INLINE bool isLongDot(const SparseRow<T, Index> &a, const SparseRow<T, Index> &b) {
  return a.length > kLongestRun && b.length > kLongestRun;
}

/// The terms of a dot product that come from the entries `first`, `first + step`, ... of the
/// shorter row, added in that order. Each is looked for in the longer.
template <bool kIsLong, class T, class Index>
SPARSE_INLINE Accumulator<T> dotBySearch(const SparseRow<T, Index> &a, const SparseRow<T, Index> &b,
                                         int first, int step) {
  const SparseRow<T, Index> shorter = a.length <= b.length ? a : b;
  const SparseRow<T, Index> longer = a.length <= b.length ? b : a;
  Total<Accumulator<T>, kIsLong> sum{};
  Index match = 0;
  for (Index entry = first; entry < shorter.length; entry += step) {
    Index column = shorter.columns[entry];
    match = partitionPoint<Index>(match, longer.length,
                                  [&](Index other) { return longer.columns[other] < column; });
    if (match < longer.length && longer.columns[match] == column)
      sum.add(widen(shorter.values[entry]) * widen(longer.values[match]));
  }
  return sum.value();
}

/// Calls `body.operator()<T, Index>()`.
template <class Body>
void dispatchProduct(const ProductPatterns &patterns, const ProductValues &values, Body body) {
  dispatch(values.result.dtype, [&]<class T>() {
    dispatch<IndexTypes>(patterns.lhs.indexType(),
                         [&]<class Index>() { body.template operator()<T, Index>(); });
  });
}

template <class Loops>
struct CommonProductPatternKernels : ProductPatternKernels {
  int64_t countTerms(Stream &stream, const PatternView &lhs,
                     const PatternView &rhs) const override {
    IndexArray columns(lhs.columns), offsets(rhs.offsets);
    int64_t count = lhs.nnz;
    auto *terms = stream.scratch<int64_t>(count + 1);
    Loops::forEach(stream, count + 1, [=] SPARSE_DEVICE(int64_t i) {
      terms[i] = i < count ? offsets[columns[i] + 1] - offsets[columns[i]] : 0;
    });
    Loops::scan(stream, terms, count + 1);
    return stream.read(terms + count);
  }

  void locate(Stream &stream, Array keys, int64_t keyCount, Array indices, int64_t count,
              Array places) const override {
    IndexArray sorted(keys), from(indices), to(places);
    auto find = [=] SPARSE_DEVICE(int64_t i) {
      int64_t index = from[i];
      to.set(i, partitionPoint(0, keyCount, [&](int64_t place) { return sorted[place] < index; }));
    };
    Loops::forEach(stream, count, find, 1 + bitsFor(keyCount));
  }

  void stackColumns(Stream &stream, const PatternView &pattern, int64_t rowsPerMember,
                    int64_t members, Array stacked) const override {
    IndexArray rows(pattern.rows), columns(pattern.columns), to(stacked);
    int64_t columnCount = pattern.columnCount;
    Loops::forEach(stream, pattern.nnz, [=] SPARSE_DEVICE(int64_t i) {
      to.set(i, rows[i] / rowsPerMember % members * columnCount + columns[i]);
    });
  }
};

} // namespace sparse_mlir::kernels
