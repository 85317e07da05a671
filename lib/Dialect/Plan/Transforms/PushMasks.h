#pragma once

#include "mlir/IR/Operation.h"

namespace sparse_mlir::compiler::plan {

/// Computes a dense value that is only ever read at patterns at those entries alone, by moving each
/// `read_at` up through the ops that make it. Gives whether anything changed.
bool pushMasks(mlir::Operation *function);

} // namespace sparse_mlir::compiler::plan
