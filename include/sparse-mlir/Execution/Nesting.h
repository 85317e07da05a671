#pragma once

#include <string>
#include <string_view>

namespace sparse_mlir::compiler {

/// Fails with the place if the brackets of a graph's text nest so deep that parsing
/// it could overflow the stack.
void requireShallowNesting(std::string_view graph, const std::string &name);

} // namespace sparse_mlir::compiler
