// A sparse value keeps its entries in row-major order, whatever order its caller listed them in.
// Most functions cannot tell. Those that use `values`, `indices` or `with_values` may.
#pragma once

#include <string>
#include <string_view>

namespace sparse_mlir {

struct EntryOrderUse {
  /// The place of an op that pairs the entries, one by one, with a dense argument. Empty if none.
  std::string pairedAt;
  /// Whether a dense result lists something for each entry.
  bool isReturned = false;
};

/// How a public function depends on the order of the entries of one sparse or pattern argument.
EntryOrderUse findEntryOrderUse(std::string_view graph, const std::string &file,
                                const std::string &function, unsigned argument);

} // namespace sparse_mlir
