#pragma once

#include <string>

namespace sparse_mlir::compiler {

/// What `--sparse-draw` has drawn without a file. `sparse-opt` gives it in place of the graph.
std::string &pendingDrawings();

} // namespace sparse_mlir::compiler
