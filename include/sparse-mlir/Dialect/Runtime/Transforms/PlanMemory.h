#pragma once

#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace sparse_mlir::compiler::rt {

/// Counts references, so that each object is released at its last use. With `reuse`, the op of that
/// use takes the reference over, and so may work in place.
void planMemory(mlir::func::FuncOp function, bool reuse);
/// Undoes it, as any other change to the function would make the counts wrong.
void eraseReferenceCounts(mlir::func::FuncOp function);

} // namespace sparse_mlir::compiler::rt
