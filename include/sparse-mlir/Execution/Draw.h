#pragma once

#include "mlir/IR/BuiltinOps.h"

#include <string>

namespace sparse_mlir::compiler {

/// Writes the graph of ops as Graphviz to `file`, or if that is empty to `pendingDrawings`.
mlir::LogicalResult draw(mlir::ModuleOp original, llvm::StringRef file);

/// What `--sparse-draw` has drawn without a file. `sparse-opt` gives it in place of the graph.
std::string &pendingDrawings();

} // namespace sparse_mlir::compiler
