#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

namespace sparse_mlir::compiler {

/// Numbers the stretches of a block: the ops from one kernel that fusion cannot absorb to the next.
inline DenseMap<Operation *, int> numberStretches(Block &block) {
  DenseMap<Operation *, int> stretches;
  int stretch = 0;
  for (Operation &op : block) {
    bool isKernel = !op.hasTrait<Elementwise>() && !isa<BroadcastOp, ReduceToOp, ConstantOp>(op) &&
                    llvm::any_of(op.getResultTypes(),
                                 [](Type type) { return isDense(type) && isInexact(type); });
    stretches[&op] = stretch;
    stretch += isKernel ? 1 : 0;
  }
  return stretches;
}

} // namespace sparse_mlir::compiler
