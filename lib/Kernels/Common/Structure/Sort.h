#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

template <class Loops>
struct CommonSortKernels : SortKernels {
  bool areSorted(Stream &stream, const PatternView &entries, bool strictly) const override {
    return dispatch<IndexTypes>(entries.indexType(), [&]<class Index>() {
      return !anyFalls<Index>(stream, entries, strictly ? 1 : 0);
    });
  }

  template <class Index>
  static bool anyFalls(Stream &stream, const PatternView &entries, Index leastStep) {
    const Index *columns = entries.columns.as<Index>();
    const Index *rows = entries.rows ? entries.rows.as<Index>() : columns;
    return Loops::any(stream, entries.nnz - 1, [=] SPARSE_DEVICE(int64_t i) {
      Index rowStep = rows[i + 1] - rows[i];
      Index columnStep = columns[i + 1] - columns[i];
      return rowStep < (columnStep < leastStep ? 1 : 0);
    });
  }

  void sort(Stream &stream, const PatternView &entries, bool byColumn, Array order) const override {
    int bits = bitsFor(entries.rowCount) + bitsFor(entries.columnCount);
    if (order.dtype == DType::I32 && bits <= 32)
      sortPacked<uint32_t>(stream, entries, byColumn, order.as<int32_t>());
    else if (order.dtype == DType::I32)
      sortPacked<uint64_t>(stream, entries, byColumn, order.as<int32_t>());
    else if (bits <= 64)
      sortPacked<uint64_t>(stream, entries, byColumn, order.as<int64_t>());
    else
      sortTwice(stream, entries, order.as<int64_t>());
  }

  /// For a row and a column that fit one key together.
  template <class Key, class Index>
  static void sortPacked(Stream &stream, const PatternView &entries, bool byColumn, Index *order) {
    Index *rows = entries.rows.as<Index>();
    Index *columns = entries.columns.as<Index>();
    int shift = bitsFor(entries.columnCount);
    auto pack = [=] SPARSE_DEVICE(int64_t i) {
      return static_cast<Key>(rows[i]) << shift | static_cast<Key>(columns[i]);
    };
    auto unpack = [=] SPARSE_DEVICE(int64_t i, Key key) {
      rows[i] = static_cast<Index>(key >> shift);
      columns[i] = static_cast<Index>(key & ((Key{1} << shift) - 1));
    };
    BitRange bits{byColumn ? 0 : shift, shift + bitsFor(entries.rowCount)};
    Loops::template sort<Key>(stream, entries.nnz, bits, pack, order, unpack);
  }

  static void sortTwice(Stream &stream, const PatternView &entries, int64_t *order) {
    int64_t count = entries.nnz;
    auto *rows = entries.rows.as<uint64_t>();
    auto *columns = entries.columns.as<uint64_t>();
    auto *sortedColumns = stream.scratch<uint64_t>(count);
    auto *columnOrder = stream.scratch<int64_t>(count);
    sortWords(stream, columns, nullptr, count, entries.columnCount, columnOrder, sortedColumns);
    sortWords(stream, rows, columnOrder, count, entries.rowCount, order, rows);
    Loops::forEach(stream, count, [=] SPARSE_DEVICE(int64_t i) {
      columns[i] = sortedColumns[order[i]];
      order[i] = columnOrder[order[i]];
    });
  }

  /// Sorts `keys`, which are below `bound`, as read at `places` unless that is null.
  static void sortWords(Stream &stream, const uint64_t *keys, const int64_t *places, int64_t count,
                        int64_t bound, int64_t *order, uint64_t *sorted) {
    auto keyOf = [=] SPARSE_DEVICE(int64_t i) { return keys[places ? places[i] : i]; };
    auto take = [=] SPARSE_DEVICE(int64_t i, uint64_t key) { sorted[i] = key; };
    Loops::template sort<uint64_t>(stream, count, {0, bitsFor(bound)}, keyOf, order, take);
  }

  void selectFirsts(Stream &stream, const PatternView &entries,
                    SelectionWord *words) const override {
    dispatch<IndexTypes>(entries.indexType(),
                         [&]<class Index>() { selectChanges<Index>(stream, entries, words); });
  }

  template <class Index>
  static void selectChanges(Stream &stream, const PatternView &entries, SelectionWord *words) {
    const Index *rows = entries.rows.as<Index>();
    const Index *columns = entries.columns.as<Index>();
    Loops::select(stream, entries.nnz, words, [=] SPARSE_DEVICE(int64_t i) {
      return i == 0 || ((rows[i] ^ rows[i - 1]) | (columns[i] ^ columns[i - 1])) != 0;
    });
  }

  void list(Stream &stream, const SelectionView &selection, Array positions) const override {
    IndexArray target(positions);
    Loops::forEachSelected(stream, selection, [=] SPARSE_DEVICE(int64_t rank, int64_t position) {
      target.set(rank, position);
    });
    Loops::forEach(stream, 1,
                   [=] SPARSE_DEVICE(int64_t) { target.set(selection.count, selection.size); });
  }
};

} // namespace sparse_mlir::kernels
