#include "sparse-mlir/Execution/Nesting.h"

#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler {

void requireShallowNesting(std::string_view graph, const std::string &name) {
  constexpr int kDeepest = 200;
  if (graph.starts_with("ML\xEFR"))
    return;
  int depth = 0;
  int64_t line = 1;
  bool inString = false;
  bool inComment = false;
  for (size_t at = 0; at < graph.size(); ++at) {
    char letter = graph[at];
    if (letter == '\n') {
      ++line;
      inString = inComment = false;
    } else if (inString || inComment) {
      at += inString && letter == '\\' ? 1 : 0;
      inString = inString && letter != '"';
    } else if (letter == '"' || graph.substr(at, 2) == "//") {
      (letter == '"' ? inString : inComment) = true;
    } else if (graph.substr(at, 2) == "->") {
      ++at;
    } else if (std::string_view(")]}>").find(letter) != std::string_view::npos) {
      depth = std::max(depth - 1, 0);
    } else if (std::string_view("([{<").find(letter) != std::string_view::npos &&
               ++depth > kDeepest) {
      fail(name, ":", line, ": error: brackets are nested more than ", kDeepest, " deep");
    }
  }
}

} // namespace sparse_mlir::compiler
