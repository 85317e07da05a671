#pragma once

#include "sparse-mlir/Support/Shape.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace sparse_mlir::io {

/// The flags that describe an edge list or a table, as such files do not describe themselves.
struct TextOptions {
  std::optional<Shape> size;
  /// The lowest index.
  std::optional<int64_t> base;
  /// Each edge also stands for its reverse. One that is listed both ways counts once.
  bool symmetric = false;
  /// If given, the row after these lines is data even if it could be a header of numbers.
  std::optional<int64_t> skipRows;
  /// The columns to read, counted from 0; if empty, all of them.
  std::vector<size_t> columns;
  /// `.` or `,`; 0 leaves it to the contents.
  char decimalMark = 0;
  /// The number that an empty cell stands for. Without it, such a cell is an error.
  std::string fill;

  bool operator==(const TextOptions &) const = default;
};

/// An input or an output, as the command line gives it.
struct File {
  /// A path, `PATH:NAME` for one tensor of several, `-`, or for an input a literal.
  std::string name;
  /// Stands in for the suffix, such as `mtx` or `csv.gz`.
  std::string format = {};
  TextOptions options = {};
};

/// Reads sizes such as `3x4`.
std::optional<Shape> parseShape(std::string_view text);

} // namespace sparse_mlir::io
