#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Pass/Pass.h"

namespace sparse_mlir::compiler {

#define GEN_PASS_DECL
#include "sparse-mlir/Dialect/Passes.h.inc"

// The work of some passes on one function, for differentiation to prepare its input with.

/// Those that call or differentiate themselves, directly or not.
DenseSet<Operation *> findRecursiveFunctions(SymbolTable &symbols);
/// Replaces the calls in `function` by their bodies, but for recursive and very large ones.
void inlineCalls(func::FuncOp function, SymbolTable &symbols,
                 const DenseSet<Operation *> &recursive);
void removeUnusedFunctions(ModuleOp module);
/// On a function that is in split form.
constexpr llvm::StringLiteral kSplit = "sparse.split";
/// Does nothing to a function marked `kSplit`. Every later pass starts with it.
LogicalResult splitPatterns(func::FuncOp function);
/// Splits the ops that a pass has added to a split function. They cannot fail, so they get no
/// checks.
LogicalResult splitAgain(func::FuncOp function);
void simplify(func::FuncOp function);
void shareEqualOps(func::FuncOp function);
void foldPatterns(func::FuncOp function);
void avoidDense(func::FuncOp function);
void fuseAttention(func::FuncOp function);
/// Erases ops, and values carried by loops and branches, that no effect or result depends on.
void eraseDeadCode(func::FuncOp function);

} // namespace sparse_mlir::compiler
