// The sniffer guesses the delimiter, header and columns of tables, edge lists and FROSTT tensors.
#pragma once

#include "Header.h"
#include "IO/Text/Rows.h"

namespace sparse_mlir::io {

/// Where the numbers lie in a text.
struct SniffedTable {
  /// The lines after any titles and header.
  Lines body;
  /// The caller fills in the sizes of the indices and the count of values.
  RowLayout layout;
  /// The number of columns that are read.
  int64_t columnCount = 0;
  /// From the options, or else from a comment `# size: 3x4`.
  std::optional<Shape> size = {};
  /// The text says that both indices count the nodes of one graph.
  bool isGraph = false;
  /// No header, size or flag says that the first row is data.
  bool isBare = false;
};

SniffedTable sniffTable(Lines lines, const TextOptions &options, const RowForm &form);

/// Fails if the first row may be pandas' header `0,1,2`, or a line of sizes above an edge list. A
/// file that we could have written ourselves always passes.
void checkFirstRow(const SniffedTable &table, const RowReader &rows, const RowForm &form);

std::string sizeComment(const Shape &shape);

} // namespace sparse_mlir::io
