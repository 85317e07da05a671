// What MLIR's own passes need to work on our graphs.
#pragma once

#include "mlir/IR/DialectRegistry.h"

namespace sparse_mlir::compiler {

void registerStandardPasses();
void registerInlining(mlir::DialectRegistry &registry);

} // namespace sparse_mlir::compiler
