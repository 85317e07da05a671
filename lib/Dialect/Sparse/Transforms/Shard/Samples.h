#pragma once

#include "Sharder.h"

namespace sparse_mlir::compiler::sparse {

/// For `sample_neighbors`, and for any op with an operand that `isSampled`, but for calls.
Sharder::Results shardSampled(Sharder &sharder, Operation *op);

/// Refuses a derivative that would be of the sampled nodes, which the ranks share in part.
void requireUnsampledDerivatives(Sharder &sharder, Operation *op, func::FuncOp callee);

[[noreturn]] void refuseSampled();

} // namespace sparse_mlir::compiler::sparse
