// One view of how values flow through `scf.for`, `scf.while` and `scf.if`.
#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

namespace sparse_mlir::compiler {

/// Every target may hold any source: such as a loop's initial and yielded value, and its block
/// argument and result. The first source is the one that arrives first.
struct Channel {
  SmallVector<OpOperand *, 2> sources;
  SmallVector<Value, 2> targets;
};

bool isControlFlow(Operation *op);
bool isLoop(Operation *op);
/// In the order in which values first reach them.
SmallVector<Channel> channelsOf(Operation *op);
/// The channel that `target`, a result or a block argument of a control flow op, belongs to.
std::optional<Channel> channelInto(Value target);

/// The op that defines `value`, or whose region does.
Operation *ownerOf(Value value);
inline bool isDefinedIn(Value value, Operation *op) {
  return op->isAncestor(value.getParentRegion()->getParentOp());
}

/// A copy of `op` with other result types, in front of it. The regions move over.
Operation *withResultTypes(Operation *op, TypeRange types);

} // namespace sparse_mlir::compiler
