#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler::plan {

/// Whether the memory of `value` is held up to `place` in any case.
bool isAliveAt(Value value, Operation *place);

/// Moves each dense product down to its first reader, if that keeps none of its factors alive for
/// longer. Its result then takes no memory meanwhile.
void delayProducts(mlir::func::FuncOp function);

} // namespace sparse_mlir::compiler::plan
