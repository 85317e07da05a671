// Recognises how the operand of a softmax is computed from queries and keys.
#pragma once

#include "sparse-mlir/Dialect/Plan/Transforms/SizeAnalysis.h"

namespace sparse_mlir::compiler::plan {

/// `value` without the checks of its sizes.
Value unchecked(Value value);

/// What computes `value`, but for checks of its sizes, if that is in `block` and serves nothing
/// else. Moving any other op into a kernel would only repeat its work.
Operation *soleProducer(Value value, Block *block);

/// If the operand of `softmax` is a score that `attend` knows, builds the queries, keys and biases
/// of `operands` for a batch of the pattern's own, adds to `attributes`, and gives true.
bool matchScores(GraphBuilder &builder, SizeAnalysis &sizes, RowSoftmaxOp softmax,
                 AttendOperands &operands, SmallVectorImpl<NamedAttribute> &attributes);

} // namespace sparse_mlir::compiler::plan
