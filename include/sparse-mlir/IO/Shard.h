#pragma once

#include "sparse-mlir/Support/FunctionRef.h"

#include <cstdint>
#include <string_view>
#include <utility>

namespace sparse_mlir::io {

/// Asks a reader for one rank's part of a file, so that the ranks hold it once between them: some
/// rows of a dense value, or some entries of a sparse one, as COO. The shape stays that of the
/// whole, though an edge list may give a smaller one in some parts.
struct Shard {
  /// `[first, last)`.
  using Range = std::pair<int64_t, int64_t>;

  /// The range that this part gets when `count` items are divided evenly.
  Range rangeOf(int64_t count) const {
    auto start = [&](int64_t at) { return count / parts * at + std::min(at, count % parts); };
    return {start(part), start(part + 1)};
  }
  /// Lets the system drop the pages of `bytes`, if they lie in the mapped file.
  void release(std::string_view bytes) const;

  int part, parts;
  /// Given a dense value's number of rows, returns those that this part should hold.
  FunctionRef<Range(int64_t)> rowsOf;
  /// Collective: the sum of a number over the readers of all parts.
  FunctionRef<int64_t(int64_t)> sumOverParts;

  /// Set while reading: the file if it is mapped, and whether the reader has kept to this part.
  std::string_view mapped = {};
  bool isApplied = false;
};

} // namespace sparse_mlir::io
