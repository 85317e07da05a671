// The passes on `sparse`, as functions. `Passes.td` says what each does.
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/IR/BuiltinOps.h"

namespace sparse_mlir::compiler::sparse {

/// Those that call or differentiate themselves, directly or not.
DenseSet<Operation *> findRecursiveFunctions(SymbolTable &symbols);
/// Replaces the calls in `function` by their bodies, but for recursive and very large ones, and
/// those with a custom gradient.
void inlineCalls(func::FuncOp function, SymbolTable &symbols,
                 const DenseSet<Operation *> &recursive);
void removeUnusedFunctions(ModuleOp module);
LogicalResult inlineIntoEntries(ModuleOp module);

LogicalResult decompose(func::FuncOp function);

} // namespace sparse_mlir::compiler::sparse
