// Between passes, a type holds each size that is known. Within a pass all are `?`, and what is
// known is asked of `SizeAnalysis`. So a rewrite can put any value for another of its rank and
// element type, and needs no casts. Only where a value meets a call, a `return` or another op on
// whole values does its type stay what the user wrote.
#pragma once

#include "sparse-mlir/Dialect/Plan/Transforms/Transforms.h"

#include "mlir/IR/BuiltinOps.h"

namespace sparse_mlir::compiler::plan {

void eraseStaticSizes(func::FuncOp function);
void writeStaticSizes(func::FuncOp function);
/// For a pipeline whose stages nobody reads: erases the sizes once, and turns those two off.
void leaveSizesOpen(ModuleOp module);

} // namespace sparse_mlir::compiler::plan
