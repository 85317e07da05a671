// The passes on `plan`, as functions. Each takes a function without static sizes; `Passes.td` says
// what it does.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/Ops.h"

#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler::plan {

void simplify(func::FuncOp function);
void shareEqualOps(func::FuncOp function);
void avoidDense(func::FuncOp function);
void foldPatterns(func::FuncOp function);
/// Also runs a loop's first iteration apart, if a carried pattern then stops changing.
void foldPatternsAndPeel(func::FuncOp function);
void fuseAttention(func::FuncOp function);
/// A gradient that is declared sparse needs each `gather` from an argument to stay as it is.
void reorder(func::FuncOp function, bool keepsArgumentGathers);
void readInPlace(func::FuncOp function);
void fuseEpilogues(func::FuncOp function);
/// No kernel joins work that needs one of the `late` arguments with work that does not.
void fuseEdges(func::FuncOp function, ValueRange late, bool remarks);
void recompute(func::FuncOp function);
/// Without `chains`, each op gets a region of its own.
void fuse(func::FuncOp function, bool chains);
void hoist(func::FuncOp function, bool remarks);

/// Erases ops, and values carried by loops and branches, that no effect or result depends on.
void eraseDeadCode(func::FuncOp function);
/// The values that `eraseDeadCode` would leave.
DenseSet<Value> findLiveValues(func::FuncOp function);
/// Those that it would leave if every `check_sizes` were gone.
DenseSet<Value> findValuesLiveWithoutChecks(func::FuncOp function);

} // namespace sparse_mlir::compiler::plan
