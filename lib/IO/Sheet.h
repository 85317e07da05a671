// Text that does not describe itself: tables, edge lists and FROSTT tensors.
#pragma once

#include "Formats.h"
#include "Rows.h"

namespace sparse_mlir::io {

/// Where the numbers lie in such a text.
struct Sheet {
  /// After any titles and header.
  Lines body;
  /// Indices and values are yet to be filled in.
  RowLayout layout;
  /// Of those that are read.
  int64_t columnCount = 0;
  /// From the options, or else from a comment `# size: 3x4`.
  std::optional<Shape> size = {};
};

Sheet findSheet(Lines lines, const TextOptions &options);

/// Reads rows of `rank` indices, from `base` unless the options say otherwise, and their values.
/// Sizes come from the sheet, else from the type, else from the highest indices.
HostValue readEntries(const Reading &reading, Sheet sheet, int rank, int64_t base);

/// Writes a sparse value as such rows, after its size if they do not show that.
void writeEntries(const Writing &writing, const HostValue &value, int64_t base, char delimiter);

std::string sizeComment(const Shape &shape);

} // namespace sparse_mlir::io
