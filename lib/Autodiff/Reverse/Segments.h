// A loop of n steps that is marked `sparse.recompute` runs as about sqrt(n) segments of as many
// steps. The forward pass keeps the start of each segment. The backward pass runs one segment again
// at a time, and so holds the steps of that one alone.
#pragma once

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace sparse_mlir::compiler {

/// On the loop over the steps of a segment.
constexpr llvm::StringLiteral kSegment = "plan.segment";

/// Does nothing to a loop without the mark.
void cutIntoSegments(mlir::scf::ForOp loop);

} // namespace sparse_mlir::compiler
