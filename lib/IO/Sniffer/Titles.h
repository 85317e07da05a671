// Where the titles and the header of a table end, and its rows begin.
#pragma once

#include "IO/Text/Cells.h"
#include "sparse-mlir/IO/File.h"

namespace sparse_mlir::io {

/// A line above the rows.
struct Title {
  std::string_view text;
  int64_t line;
};

struct TableHead {
  /// The last of them may be the header.
  std::vector<Title> titles;
  /// From the first row on.
  Lines body;
  char delimiter;
  /// Every row that was looked at holds words.
  bool hasWords = false;
};

/// Returns nothing if no row holds a number. `isTable` is false for rows that start with indices.
std::optional<TableHead> findHead(Lines lines, const TextOptions &options, bool isTable);

/// Whether one of the first rows has numbers and no words in `columns`, or if empty in all columns.
bool hasRowOfNumbers(Lines lines, char delimiter, const std::vector<size_t> &columns);

/// Whether pandas, R or readr gives this name to a column of row labels.
bool namesRowLabels(std::string_view name);

} // namespace sparse_mlir::io
