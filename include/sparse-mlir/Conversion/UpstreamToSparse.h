#pragma once

#include "mlir/IR/BuiltinOps.h"

namespace sparse_mlir::compiler {

/// The dialects that only `importUpstream` reads. A context loads one when a graph names it.
void registerUpstreamDialects(mlir::DialectRegistry &registry);

/// Turns the ops and types of MLIR's own dialects of tensors into those of `sparse`.
mlir::LogicalResult importUpstream(mlir::ModuleOp module);

} // namespace sparse_mlir::compiler
