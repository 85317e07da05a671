// Reductions over the rows of a pattern or the groups of a grouping.
#pragma once

#include "sparse-mlir/Kernels/Core/Combine.h"
#include "sparse-mlir/Kernels/Core/CutRows.h"
#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Schedule.h"
#include "sparse-mlir/Kernels/Reduction/Reduce.h"

namespace sparse_mlir::kernels {

/// A reduction chosen at run time.
struct Reducer {
  Reduction reduction;

  /// A sum starts from -0.0, because 0.0 would turn a sum of -0.0 into 0.0.
  template <class T>
  SPARSE_INLINE T identity() const {
    if (reduction != Reduction::Sum)
      return reduction == Reduction::Max ? Max::identity<T>() : Min::identity<T>();
    if constexpr (std::is_floating_point_v<T>)
      return -T{};
    else
      return T{};
  }

  template <class T>
  SPARSE_INLINE T operator()(T a, T b) const {
    if (reduction == Reduction::Sum)
      return Sum()(a, b);
    return reduction == Reduction::Max ? Max()(a, b) : Min()(a, b);
  }
};

/// `[outer, itemCount, width]` to `[outer, segments, width]`, of a type that is not complex. An
/// empty segment gives 0.
struct SegmentReduction {
  ScheduleView schedule;
  /// The item of each entry; null if that is the entry's own number.
  IndexArray order;
  Array values;
  Array result;
  int64_t outer;
  int64_t itemCount;
  int64_t width;
  Reducer reducer;
  /// Whether to add to what `result` holds. Empty segments are then not touched.
  bool accumulates;
  /// False if no segment can be long enough to be cut.
  bool mayHaveChunks;

  SPARSE_INLINE int64_t itemOf(int64_t entry) const { return order ? order[entry] : entry; }

  /// Writes one element of the result.
  template <class T>
  SPARSE_INLINE void deliver(T &target, Accumulator<T> value) const {
    target = narrow<T>(accumulates ? Sum()(widen(target), value) : value);
  }
};

/// The best entry so far, in the search for the first NaN or else the first maximum.
template <class T>
struct Candidate {
  /// The `entry` of no candidate at all.
  static constexpr int64_t kNone = std::numeric_limits<int64_t>::max();

  T value = Max::identity<T>();
  int64_t entry = kNone;

  SPARSE_INLINE Candidate orBetter(Candidate other) const {
    bool wins = other.entry < entry ? !beats(value, other.value) : beats(other.value, value);
    return wins ? other : *this;
  }

  /// The column that wins the row of entries `[begin, end)`, given that this is the best of them
  /// and that absent columns hold 0.
  SPARSE_INLINE int64_t winningColumn(const PatternView &pattern, int64_t begin,
                                      int64_t end) const {
    IndexArray columns{pattern.columns};
    if (begin == end)
      return 0;
    if (end - begin == pattern.columnCount || beats(value, T{}))
      return columns[entry];
    auto hasNoGap = [&](int64_t stored) { return columns[stored] == stored - begin; };
    int64_t firstAbsent = partitionPoint(begin, end, hasNoGap) - begin;
    return Candidate{value, columns[entry]}.orBetter({T{}, firstAbsent}).entry;
  }
};

/// `[nnz, width]` values to `[rows, width]` columns.
struct RowArgmax {
  /// Has offsets.
  PatternView pattern;
  Array values;
  int64_t width;
  int64_t *columns;
  /// Filled only if `argmaxTileSize` is above 0.
  ScheduleView schedule = {};
  CutRows cutRows = {};
};

/// No result is empty.
struct SegmentReduceKernels : KernelFamily {
  static constexpr const char *kName = "segment reduce";

  /// The tile size for a reduction's schedule. `steps` counts its entries and segments.
  virtual int64_t tileSize(int64_t steps, int64_t outer, int64_t width) const = 0;
  virtual void reduce(Stream &stream, const SegmentReduction &problem) const = 0;
  /// The same for `argmax`, or 0 if it needs no schedule.
  virtual int64_t argmaxTileSize(int64_t /*width*/) const { return 0; }
  virtual void argmax(Stream &stream, const RowArgmax &problem) const = 0;
};

} // namespace sparse_mlir::kernels
