// The graph that a job's inputs describe. Any partition gives the right results, so what is guessed
// here can only cost time.
#pragma once

#include "Driver/Shard/ShardedValues.h"
#include "sparse-mlir/Kernels/Core/IndexArray.h"

namespace sparse_mlir::driver {

using Inputs = std::span<const InputShard *const>;

/// Numbers of rows, out of `total`: a row of coordinates, or a column of an index.
struct RowNumbers {
  int64_t operator[](int64_t at) const { return numbers[first + at * stride]; }
  /// A file's entries are checked only later.
  bool isValid(int64_t at) const { return (*this)[at] >= 0 && (*this)[at] < total; }

  int64_t total;
  kernels::IndexArray numbers;
  int64_t first, stride;
};

/// The entries or edges that this rank has read of an input. Each is work for its `row`, which for
/// that needs its `column`, if the columns are split too.
struct Relation {
  bool isValid(int64_t at) const { return rows.isValid(at) && (!columns || columns->isValid(at)); }

  int64_t count;
  RowNumbers rows;
  std::optional<RowNumbers> columns;
};

/// Split indices of one length, whose elements are numbers of split rows.
struct EdgeList {
  /// This rank has read `count` edges from `first` on.
  int64_t total, first, count;
  /// The last is taken for the target.
  std::vector<RowNumbers> ends;
};

/// Collective.
std::vector<EdgeList> findEdgeLists(Inputs inputs);
std::vector<Relation> findRelations(Inputs inputs, std::span<const EdgeList> lists);

/// Whether there are so many more rows than entries that a number for each row would cost too much.
inline bool isHypersparse(int64_t rows, int64_t entries) {
  constexpr int64_t kMostRowsPerEntry = 16, kFreeRows = 1 << 16;
  return (rows - kFreeRows) / kMostRowsPerEntry > entries;
}

/// Divides rows into ranges that hold about as many entries plus rows.
class RowCounter {
public:
  explicit RowCounter(int64_t rows) : rows_(rows) {}

  void addEntry(int64_t row) { ++bins_[row / width_]; }
  /// Collective.
  runtime::Counts divide(runtime::Context &host) const;

private:
  /// Counting by bins of rows keeps this small for any size.
  static constexpr int64_t kMostBins = 1 << 16;

  int64_t rows_;
  int64_t width_ = rows_ / kMostBins + 1;
  runtime::Counts bins_ = runtime::Counts(rows_ / width_ + 1);
};

} // namespace sparse_mlir::driver
