#pragma once

#include "sparse-mlir/Support/FunctionRef.h"

#include <cstdint>
#include <string_view>
#include <utility>

namespace sparse_mlir::io {

/// Asks for a part of a file, so that several processes hold it once between them: of a dense value
/// some rows, and of a sparse one some of its entries, as COO. The shape stays that of the whole,
/// though an edge list may give a smaller one in some parts.
struct Shard {
  /// `[first, last)`.
  using Range = std::pair<int64_t, int64_t>;

  /// This part of `count` items, which are divided evenly.
  Range rangeOf(int64_t count) const {
    auto start = [&](int64_t at) { return count / parts * at + std::min(at, count % parts); };
    return {start(part), start(part + 1)};
  }
  /// Lets the system take back the pages of `bytes`, if they are the file's own.
  void release(std::string_view bytes) const;

  int part, parts;
  /// The rows wanted of a dense value that has so many.
  FunctionRef<Range(int64_t)> rowsOf;
  /// Collective: the sum of a number over the readers of all parts.
  FunctionRef<int64_t(int64_t)> sumOverParts;

  /// For the readers: the file if it is mapped, and whether one has left out the other parts.
  std::string_view mapped = {};
  bool isApplied = false;
};

} // namespace sparse_mlir::io
