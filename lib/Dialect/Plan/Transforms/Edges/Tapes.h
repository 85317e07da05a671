#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler::plan {

/// Takes the tensors of edges x features off the tapes of loops, if the backward pass can compute
/// them from values on nodes. Gives whether it changed anything.
bool recomputeTapedEdges(mlir::func::FuncOp function);

} // namespace sparse_mlir::compiler::plan
