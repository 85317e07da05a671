// Moving rows by an index, and working out such indices from patterns and groupings.
#pragma once

#include "sparse-mlir/Kernels/Core/IndexArray.h"
#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Support/Shape.h"

#include <numeric>

namespace sparse_mlir::kernels {

/// Maps each row of a *list* `[outer, count, width]` to a row of a *table* `[outer, size, width]`.
/// A gather reads the table and writes the list; a scatter does the reverse.
struct RowMap {
  /// `[count]`; null if every index is 0.
  IndexArray index;
  int64_t outer;
  int64_t count;
  int64_t size;
  int64_t width;

  SPARSE_INLINE int64_t operator[](int64_t position) const { return index ? index[position] : 0; }

  /// The widest unit, of at most 16 bytes, that rows can be moved in.
  int64_t unitBytes(DType dtype) const { return std::gcd(width * sizeOf(dtype), 16); }
  /// The same map, with `width` counted in units of `unitBytes`.
  RowMap inUnits(DType dtype) const {
    return {index, outer, count, size, width * sizeOf(dtype) / unitBytes(dtype)};
  }
};

struct GatherKernels : KernelFamily {
  static constexpr const char *kName = "gather";

  /// Fills the list from the table. An index outside the table gives zeros. With a `check` it is
  /// reported too, even if the width is 0, and negative indices first wrap.
  virtual void gather(Stream &stream, const RowMap &map, Array table, Array list,
                      Check check = {}) const = 0;
  /// Writes the list into the table. No index repeats, and a negative one is passed over.
  virtual void scatter(Stream &stream, const RowMap &map, Array list, Array table) const = 0;
  /// Like `scatter`, but adds. The elements are not complex.
  virtual void scatterAdd(Stream &stream, const RowMap &map, Array list, Array table) const = 0;

  /// For each entry of a pattern of `shape`, the flat index of the element that broadcasts to it,
  /// in a row-major tensor of shape `target`. The pattern must have its `rows`.
  virtual void findPlaces(Stream &stream, const PatternView &pattern, const Shape &shape,
                          const Shape &target, Array to) const = 0;
  /// Inverts a grouping: `to[item]` becomes the item's group.
  virtual void findGroups(Stream &stream, const GroupingView &grouping, Array to) const = 0;
  virtual void countMembers(Stream &stream, const GroupingView &grouping, Array to) const = 0;
  /// Writes the offsets of one segment for each key: the run of equal keys that starts at that key,
  /// or an empty segment if none does. Unlike a compact list of the runs, this needs no prefix sum,
  /// and the host need not wait to learn their number.
  virtual void findRuns(Stream &stream, Array sortedKeys, int64_t count, Array to) const = 0;
  /// The key of each of those segments, or -1 for an empty one.
  virtual void nameRuns(Stream &stream, Array sortedKeys, int64_t count, Array to) const = 0;
};

} // namespace sparse_mlir::kernels
