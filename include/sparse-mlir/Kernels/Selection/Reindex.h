// Choosing entries of a pattern by their coordinates, and giving them new ones. Unless a kernel
// says otherwise, patterns have their rows, and each array may have either index type.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"
#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Selection.h"
#include "sparse-mlir/Support/Progression.h"
#include "sparse-mlir/Support/Shape.h"

namespace sparse_mlir::kernels {

/// One dimension of a pattern, between those before and after it.
struct SparseAxis {
  /// Where an entry lies: before, along and after the axis.
  struct Place {
    int64_t outer;
    int64_t coordinate;
    int64_t inner;
  };

  int64_t outer;
  int64_t size;
  /// How many of the pattern's rows one coordinate spans; -1 for the last dimension, whose
  /// coordinates are the columns.
  int64_t inner;

  static SparseAxis of(const Shape &shape, int axis) {
    int last = shape.rank() - 1;
    return {shape.slice(0, axis).elements(), shape[axis],
            axis == last ? -1 : shape.slice(axis + 1, last).elements()};
  }

  SPARSE_INLINE bool isLast() const { return inner < 0; }

  /// Converts a row to a place, and `rowAt` converts back. Neither is for the last dimension.
  SPARSE_INLINE Place placeOf(int64_t row) const {
    int64_t slice = inner == 1 ? row : row / inner;
    int64_t before = outer == 1 ? 0 : slice / size;
    return {before, slice - before * size, row - slice * inner};
  }

  SPARSE_INLINE int64_t rowAt(const Place &place) const {
    return (place.outer * size + place.coordinate) * inner + place.inner;
  }

  /// The array of a pattern that holds this axis, and the coordinate in one of its indices.
  Array arrayIn(const PatternView &pattern) const {
    return isLast() ? pattern.columns : pattern.rows;
  }
  SPARSE_INLINE int64_t coordinateIn(int64_t index) const {
    return isLast() ? index : placeOf(index).coordinate;
  }
};

/// Runs of consecutive items, which become the entries of a result one after the other.
struct Runs {
  int64_t count;
  /// `[count]`, the first item of each.
  int64_t *firsts;
  /// `[count + 1]`: at first their lengths, and then where they start in the result.
  int64_t *starts;
};

/// Asks for the runs of entries at `count` coordinates of an axis other than the last, for each
/// outer position.
struct RunQuery {
  SparseAxis axis;
  /// Null for the coordinate 0.
  Array coordinates = {};
  int64_t count = 1;
  /// Added to each row that is asked for, and to each entry that is found.
  int64_t firstRow = 0;
  int64_t firstEntry = 0;
  /// Answer `i` is the run `firstRun + i * runStep`.
  int64_t firstRun = 0;
  int64_t runStep = 1;
};

/// The inverse of an index tensor. A coordinate's *mentions* are the positions at which the index
/// holds it; they form one group.
struct Mentions {
  GroupingView groups;
  /// The rising coordinates of the groups, or null if there is a group for every coordinate.
  Array coordinates;
};

/// Coordinate `c` becomes `table[c]`, or without a table `(c - first) / step`. The new dimension
/// has `size` coordinates.
struct Renumbering {
  int64_t size;
  int64_t first = 0;
  int64_t step = 1;
  Array table = {};
};

struct ReindexKernels : KernelFamily {
  static constexpr const char *kName = "reindex";

  /// `to[i] = from[i * stride] + delta`, where a null `from` is 0, 1, 2, ...
  virtual void shift(Stream &stream, Array from, int64_t stride, int64_t delta, int64_t count,
                     Array to) const = 0;

  /// The pattern has offsets or rows.
  virtual void findRuns(Stream &stream, const PatternView &pattern, const RunQuery &query,
                        const Runs &runs) const = 0;
  /// Turns lengths into starts. Waits for the device, and returns their sum.
  virtual int64_t placeRuns(Stream &stream, const Runs &runs) const = 0;
  /// Fills the columns of `result`, and which entries they are, from runs of entries. If it has
  /// rows, each run is `inner` of them. All arrays have one index type.
  virtual void copyRuns(Stream &stream, const Runs &runs, const PatternView &pattern, int64_t inner,
                        const PatternView &result, Array sources) const = 0;

  /// Selects the entries whose coordinate is in a rising range. Along the last dimension, this and
  /// `selectMentioned` do not need the pattern's `rows`.
  virtual void selectRange(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                           const Progression &range, SelectionWord *words) const = 0;
  virtual void selectMentioned(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                               const Mentions &mentions, SelectionWord *words) const = 0;
  /// For each of `entries`, the run of its mentions.
  virtual void findMentions(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                            const Mentions &mentions, Array entries, const Runs &runs) const = 0;
  /// Fills `result` with a copy of each entry at each of its mentions, in the order of the runs.
  virtual void copyMentions(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                            const Mentions &mentions, Array entries, const Runs &runs,
                            const PatternView &result, Array sources) const = 0;

  /// Fills `to` with the new rows, or along the last dimension the new columns.
  virtual void renumber(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                        const Renumbering &renumbering, Array to) const = 0;
  /// Fills `result`, in order, with the pattern mirrored along an axis. It is quicker with offsets.
  virtual void reverse(Stream &stream, const PatternView &pattern, const SparseAxis &axis,
                       const PatternView &result, Array sources) const = 0;
  /// Fills `result` with the same positions in row-major order.
  virtual void reshape(Stream &stream, const PatternView &pattern,
                       const PatternView &result) const = 0;

  // Below, each matrix of a batch has `height` rows.

  virtual void selectDiagonal(Stream &stream, const PatternView &matrices, int64_t height,
                              int64_t offset, SelectionWord *words) const = 0;
  /// Turns matrices whose entries all lie on one diagonal into vectors; `toMatrices` is the
  /// reverse.
  virtual void toVectors(Stream &stream, const PatternView &matrices, int64_t height,
                         const PatternView &vectors) const = 0;
  virtual void toMatrices(Stream &stream, const PatternView &vectors, int64_t height,
                          int64_t offset, const PatternView &matrices) const = 0;
};

} // namespace sparse_mlir::kernels
