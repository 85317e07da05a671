// Formats that we do not read. Each function fails with the format's name and a way to convert it.
#pragma once

#include <string_view>

namespace sparse_mlir::io {

/// `suffix` is in lower case, without its dot.
void refuseUnsupportedSuffix(std::string_view suffix);
void refuseUnsupportedBytes(std::string_view bytes);
/// `isEdgeList` if the text would otherwise be read as one.
void refuseUnsupportedText(std::string_view text, bool isEdgeList);

} // namespace sparse_mlir::io
