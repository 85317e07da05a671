// What the names in a header say about the columns of an edge list.
#pragma once

#include "Header.h"

namespace sparse_mlir::io {

enum class Role : uint8_t {
  Other,
  Source,
  Target,
  Row,
  Column,
  /// Either end of an edge, such as `node1`.
  Node,
  Value,
  /// A likely value, such as `rating`.
  Measure,
  Identifier,
  /// Such as `type`, whose numbers may or may not be meant as values.
  Category,
  /// Such as `time`, which may be a moment or a duration.
  MaybeTime,
  Time
};

Role roleOf(std::string_view name);

/// Whether two of the names are the ends of an edge, or a row and a column.
bool namesEnds(std::span<const std::string_view> names);
/// Whether the two are nodes of one graph.
bool namesNodes(std::string_view first, std::string_view second);

/// Picks from `columns` those of the indices, then that of the value if there is one. Fails where
/// the header is ambiguous.
std::vector<size_t> chooseEdgeColumns(std::vector<size_t> columns, const Header &header,
                                      const Sample &sample, const RowForm &form);

} // namespace sparse_mlir::io
