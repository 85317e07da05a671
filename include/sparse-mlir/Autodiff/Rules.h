#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace sparse_mlir::compiler {

/// Attaches each op's gradient rule.
void registerGradientRules(mlir::DialectRegistry &registry);

} // namespace sparse_mlir::compiler
