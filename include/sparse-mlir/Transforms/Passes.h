#pragma once

#include "sparse-mlir/Dialect/Dialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DECL
#include "sparse-mlir/Dialect/Passes.h.inc"

// The work of some passes on one function, for differentiation to prepare its input with.

/// Replaces the calls in `function` by their bodies, but for recursive and very large ones.
void inlineCalls(func::FuncOp function, SymbolTable &symbols);
void removeUnusedFunctions(ModuleOp module);
/// On a function that is in split form.
constexpr llvm::StringLiteral kSplit = "sparse.split";
/// Does nothing to a function marked `kSplit`. Every later pass starts with it.
LogicalResult splitPatterns(func::FuncOp function);
void simplify(func::FuncOp function);
void shareEqualOps(func::FuncOp function);
void foldPatterns(func::FuncOp function);
void avoidDense(func::FuncOp function);
void fuseAttention(func::FuncOp function);
/// Erases ops, and values carried by loops and branches, that no effect or result depends on.
void eraseDeadCode(func::FuncOp function);

} // namespace sparse_mlir::compiler
