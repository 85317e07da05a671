// An op on sizes that do not fit must fail, even if a pass removes it or reorders it. So the split
// puts a `check_sizes`, which is an effect, in front of each op that a pass might touch. Checks go
// again when they are proved, or when the op still stands right behind them.
#pragma once

#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler::plan {

/// Also requires the steps of loops to be positive.
void addSizeChecks(Operation *function);

bool isProved(CheckSizesOp check, SizeAnalysis &sizes);
/// Whether the two shapes surely have as many elements.
bool isProved(ReshapeOp reshape, SizeAnalysis &sizes);

/// Erases the checks that `ops` make themselves, and in the same order, if they run together at the
/// place of the last.
void eraseChecksMadeBy(ArrayRef<Operation *> ops, SizeAnalysis &sizes);

/// Whether `op` gives its result whatever its operands are, and at next to no cost.
bool isTrivial(Operation *op);

} // namespace sparse_mlir::compiler::plan
