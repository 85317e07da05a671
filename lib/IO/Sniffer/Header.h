// Which line above a table names its columns, and which name belongs to which column.
#pragma once

#include "Sample.h"
#include "Titles.h"

namespace sparse_mlir::io {

/// The columns that each row must have to fit a type.
struct RowForm {
  /// The number of index columns; 0 for a dense table.
  int indices = 0;
  /// The number of value columns after them; `kAnySize` if the file decides.
  int64_t values = kAnySize;
  /// The rows are edges with at most one value each, so the names of columns count.
  bool isEdgeList = false;
};

struct Header {
  /// One for each column; see `namesRowLabels`.
  std::vector<std::string_view> names;
  int64_t line = 0;
  /// Spaces divide it, or it is a comment: it may be a title whose words line up by chance.
  bool mayBeProse = false;
};

/// The title that lines up with the rows, if any. If it is one name short and the first column may
/// or may not hold row labels, fails unless `columnsAreGiven`.
std::optional<Header> findHeader(std::span<const Title> titles, const Sample &sample,
                                 const RowForm &form, bool columnsAreGiven);

/// Finds a header in a comment, such as `# FromNodeId ToNodeId`.
std::optional<Header> findCommentHeader(std::span<const Title> comments, const Sample &sample);

/// The cells of a title, or of a comment after its mark.
std::vector<std::string_view> namesIn(std::string_view title, char delimiter);

} // namespace sparse_mlir::io
