#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Selection/Reindex.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

/// The first entry in `row` or a later one: from the offsets, or else by a search of the rows.
SPARSE_INLINE int64_t firstEntryFrom(const PatternView &pattern, int64_t row) {
  IndexArray offsets(pattern.offsets), rows(pattern.rows);
  return offsets ? offsets[row]
                 : partitionPoint(0, pattern.nnz, [&](int64_t i) { return rows[i] < row; });
}

/// A CPU's prefetcher cannot guess where a later run starts. A GPU hides that wait by itself.
template <class Index>
SPARSE_INLINE void prefetchLaterRun([[maybe_unused]] const Index *items,
                                    [[maybe_unused]] const Runs &runs,
                                    [[maybe_unused]] int64_t run) {
#ifndef __CUDA_ARCH__
  constexpr int64_t kAhead = 12;
  __builtin_prefetch(items + runs.firsts[std::min(run + kAhead, runs.count - 1)]);
#endif
}

struct MemberRange {
  int64_t begin;
  int64_t end;
};

SPARSE_INLINE MemberRange mentionsOf(const Mentions &mentions, int64_t coordinate) {
  IndexArray offsets(mentions.groups.offsets), coordinates(mentions.coordinates);
  int64_t group = coordinate;
  if (coordinates) {
    int64_t count = mentions.groups.groupCount;
    group = partitionPoint(0, count, [&](int64_t i) { return coordinates[i] < coordinate; });
    if (group == count || coordinates[group] != coordinate)
      return {0, 0};
  }
  return offsets ? MemberRange{offsets[group], offsets[group + 1]} : MemberRange{group, group + 1};
}

template <class Loops>
struct CommonReindexKernels final : ReindexKernels {
  void shift(Stream &stream, Array from, int64_t stride, int64_t delta, int64_t count,
             Array to) const override {
    if (from && from.dtype == DType::I32 && to.dtype == DType::I32 && stride == 1)
      return shiftNarrow(stream, from.as<int32_t>(), delta, count, to.as<int32_t>());
    IndexArray source(from), target(to);
    Loops::forEach(stream, count, [=] SPARSE_DEVICE(int64_t i) {
      target.set(i, (source ? source[i * stride] : i * stride) + delta);
    });
  }

  static void shiftNarrow(Stream &stream, const int32_t *from, int64_t delta, int64_t count,
                          int32_t *to) {
    Loops::forEach(stream, count,
                   [=] SPARSE_DEVICE(int64_t i) { to[i] = static_cast<int32_t>(from[i] + delta); });
  }

  void findRuns(Stream &stream, const PatternView &pattern, const RunQuery &query,
                const Runs &runs) const override {
    constexpr int64_t kWork = 4;
    IndexArray coordinates(query.coordinates);
    auto find = [=] SPARSE_DEVICE(int64_t i) {
      int64_t outer = query.axis.outer == 1 ? 0 : query.count == 1 ? i : i / query.count;
      int64_t coordinate = coordinates ? coordinates[i - outer * query.count] : 0;
      int64_t row = query.axis.rowAt({outer, coordinate, query.firstRow});
      int64_t first = firstEntryFrom(pattern, row);
      int64_t run = query.firstRun + i * query.runStep;
      runs.firsts[run] = query.firstEntry + first;
      runs.starts[run] = firstEntryFrom(pattern, row + query.axis.inner) - first;
    };
    Loops::forEach(stream, query.axis.outer * query.count, find, kWork);
  }

  int64_t placeRuns(Stream &stream, const Runs &runs) const override {
    stream.setBytes(runs.starts + runs.count, 0, sizeof(int64_t));
    Loops::scan(stream, runs.starts, runs.count + 1);
    return stream.read(runs.starts + runs.count);
  }

  /// Calls `body(run, begin, end)` on parts of runs that cover `total` entries, which is not 0. The
  /// work is shared out by entries, however long a run is.
  template <class Body>
  static void forEachPart(Stream &stream, const Runs &runs, int64_t total, Body body) {
    constexpr int64_t kTile = 1024;
    const int64_t *starts = runs.starts;
    int64_t lastRun = runs.count - 1;
    int64_t tiles = ceilDiv(total, kTile);
    auto *tileRuns = stream.scratch<int64_t>(tiles + 1);
    Loops::forEach(stream, tiles + 1, [=] SPARSE_DEVICE(int64_t tile) {
      tileRuns[tile] = rowOf<int64_t>(starts, std::min(tile * kTile, total - 1), 0, lastRun);
    });
    Loops::forEachRun(stream, total, [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      const int64_t *near = tileRuns + begin / kTile;
      for (int64_t run = rowOf<int64_t>(starts, begin, near[0], near[1]); begin < end; ++run) {
        int64_t stop = std::min(starts[run + 1], end);
        body(run, begin, stop);
        begin = stop;
      }
    });
  }

  void copyRuns(Stream &stream, const Runs &runs, const PatternView &pattern, int64_t inner,
                const PatternView &result, Array sources) const override {
    dispatch<IndexTypes>(sources.dtype, [&]<class Index>() {
      copyTypedRuns(stream, runs, pattern, inner, result, sources.as<Index>());
    });
  }

  template <class Index>
  static void copyTypedRuns(Stream &stream, Runs runs, const PatternView &pattern, int64_t inner,
                            const PatternView &result, Index *sources) {
    const Index *rows = pattern.rows.as<Index>(), *columns = pattern.columns.as<Index>();
    Index *newRows = result.rows.as<Index>(), *newColumns = result.columns.as<Index>();
    auto copy = [=] SPARSE_DEVICE(int64_t run, int64_t begin, int64_t end) {
      prefetchLaterRun(columns, runs, run);
      int64_t distance = runs.firsts[run] - runs.starts[run];
      for (int64_t entry = begin; entry < end; ++entry) {
        newColumns[entry] = columns[entry + distance];
        sources[entry] = static_cast<Index>(entry + distance);
      }
      if (newRows && begin < end) {
        int64_t rowShift = (run - rows[begin + distance] / inner) * inner;
        for (int64_t entry = begin; entry < end; ++entry)
          newRows[entry] = static_cast<Index>(rows[entry + distance] + rowShift);
      }
    };
    forEachPart(stream, runs, result.nnz, copy);
  }

  void selectRange(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                   const Progression &range, SelectionWord *words) const override {
    IndexArray indices(axis.arrayIn(pattern));
    if (axis.isLast() && range.step == 1 && indices.array.dtype == DType::I32)
      return selectNarrow(stream, indices.array.as<uint32_t>(), pattern.nnz, range, words);
    auto span = static_cast<uint64_t>(range.last() - range.first);
    Loops::select(stream, pattern.nnz, words, [=] SPARSE_DEVICE(int64_t i) {
      auto distance = static_cast<uint64_t>(axis.coordinateIn(indices[i]) - range.first);
      return distance <= span && (range.step == 1 || distance % range.step == 0);
    });
  }

  static void selectNarrow(Stream &stream, const uint32_t *columns, int64_t nnz,
                           const Progression &range, SelectionWord *words) {
    auto first = static_cast<uint32_t>(range.first), count = static_cast<uint32_t>(range.count);
    Loops::select(stream, nnz, words,
                  [=] SPARSE_DEVICE(int64_t i) { return columns[i] - first < count; });
  }

  void selectMentioned(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                       const Mentions &mentions, SelectionWord *words) const override {
    IndexArray indices(axis.arrayIn(pattern));
    Loops::select(stream, pattern.nnz, words, [=] SPARSE_DEVICE(int64_t i) {
      MemberRange members = mentionsOf(mentions, axis.coordinateIn(indices[i]));
      return members.begin < members.end;
    });
  }

  void findMentions(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                    const Mentions &mentions, Array entries, const Runs &runs) const override {
    IndexArray indices(axis.arrayIn(pattern)), chosen(entries);
    Loops::forEach(stream, runs.count, [=] SPARSE_DEVICE(int64_t run) {
      MemberRange members = mentionsOf(mentions, axis.coordinateIn(indices[chosen[run]]));
      runs.firsts[run] = members.begin;
      runs.starts[run] = members.end - members.begin;
    });
  }

  void copyMentions(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                    const Mentions &mentions, Array entries, const Runs &runs,
                    const PatternView &result, Array sources) const override {
    IndexArray rows(pattern.rows), columns(pattern.columns), chosen(entries);
    IndexArray order(mentions.groups.order);
    IndexArray newRows(result.rows), newColumns(result.columns), origins(sources);
    SparseAxis newAxis{axis.outer, mentions.groups.itemCount, axis.inner};
    auto copy = [=] SPARSE_DEVICE(int64_t run, int64_t begin, int64_t end) {
      int64_t source = chosen[run];
      int64_t row = rows[source];
      for (int64_t entry = begin; entry < end; ++entry) {
        int64_t member = runs.firsts[run] + entry - runs.starts[run];
        int64_t coordinate = order ? order[member] : member;
        origins.set(entry, source);
        if (axis.isLast()) {
          newRows.set(entry, row);
          newColumns.set(entry, coordinate);
        } else {
          SparseAxis::Place place = axis.placeOf(row);
          newRows.set(entry, newAxis.rowAt({place.outer, coordinate, place.inner}));
          newColumns.set(entry, columns[source]);
        }
      }
    };
    forEachPart(stream, runs, result.nnz, copy);
  }

  void renumber(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                const Renumbering &renumbering, Array to) const override {
    IndexArray indices(axis.arrayIn(pattern)), table(renumbering.table), target(to);
    int64_t first = renumbering.first, step = renumbering.step;
    if (axis.isLast() && !table && step == 1)
      return shift(stream, indices.array, 1, -first, pattern.nnz, to);
    SparseAxis newAxis{axis.outer, renumbering.size, axis.inner};
    Loops::forEach(stream, pattern.nnz, [=] SPARSE_DEVICE(int64_t i) {
      SparseAxis::Place place =
          axis.isLast() ? SparseAxis::Place{0, indices[i], 0} : axis.placeOf(indices[i]);
      place.coordinate = table ? table[place.coordinate] : (place.coordinate - first) / step;
      target.set(i, axis.isLast() ? place.coordinate : newAxis.rowAt(place));
    });
  }

  /// The entries of one coordinate keep their order, and take the mirrored place among those of
  /// their outer place. So nothing is sorted.
  void reverse(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
               const PatternView &result, Array sources) const override {
    IndexArray rows(pattern.rows), columns(pattern.columns);
    IndexArray newRows(result.rows), newColumns(result.columns), origins(sources);
    Loops::forEach(stream, pattern.nnz, [=] SPARSE_DEVICE(int64_t i) {
      auto bounds = [&](int64_t firstRow, int64_t rowCount) {
        return firstEntryFrom(pattern, firstRow) + firstEntryFrom(pattern, firstRow + rowCount);
      };
      int64_t row = rows[i], column = columns[i], entry = 0;
      if (axis.isLast()) {
        entry = bounds(row, 1) - 1 - i;
        column = axis.size - 1 - column;
      } else {
        SparseAxis::Place place = axis.placeOf(row);
        entry = bounds(axis.rowAt({place.outer, 0, 0}), axis.size * axis.inner) -
                bounds(row - place.inner, axis.inner) + i;
        row = axis.rowAt({place.outer, axis.size - 1 - place.coordinate, place.inner});
      }
      newRows.set(entry, row);
      newColumns.set(entry, column);
      origins.set(entry, i);
    });
  }

  void reshape(Stream &stream, const PatternView &pattern,
               const PatternView &result) const override {
    IndexArray rows(pattern.rows), columns(pattern.columns);
    IndexArray newRows(result.rows), newColumns(result.columns);
    int64_t width = pattern.columnCount, newWidth = result.columnCount;
    Loops::forEach(stream, pattern.nnz, [=] SPARSE_DEVICE(int64_t i) {
      int64_t position = rows[i] * width + columns[i];
      newRows.set(i, position / newWidth);
      newColumns.set(i, position % newWidth);
    });
  }

  void selectDiagonal(Stream &stream, const PatternView &matrices, int64_t height, int64_t offset,
                      SelectionWord *words) const override {
    IndexArray rows(matrices.rows), columns(matrices.columns);
    Loops::select(stream, matrices.nnz, words, [=] SPARSE_DEVICE(int64_t i) {
      return columns[i] - (rows[i] < height ? rows[i] : rows[i] % height) == offset;
    });
  }

  void toVectors(Stream &stream, const PatternView &matrices, int64_t height,
                 const PatternView &vectors) const override {
    IndexArray rows(matrices.rows), columns(matrices.columns);
    IndexArray members(vectors.rows), positions(vectors.columns);
    Loops::forEach(stream, matrices.nnz, [=] SPARSE_DEVICE(int64_t i) {
      members.set(i, rows[i] / height);
      positions.set(i, std::min(rows[i] % height, columns[i]));
    });
  }

  void toMatrices(Stream &stream, const PatternView &vectors, int64_t height, int64_t offset,
                  const PatternView &matrices) const override {
    IndexArray members(vectors.rows), positions(vectors.columns);
    IndexArray rows(matrices.rows), columns(matrices.columns);
    Loops::forEach(stream, vectors.nnz, [=] SPARSE_DEVICE(int64_t i) {
      rows.set(i, members[i] * height + positions[i] - (offset < 0 ? offset : 0));
      columns.set(i, positions[i] + (offset < 0 ? 0 : offset));
    });
  }
};

} // namespace sparse_mlir::kernels
