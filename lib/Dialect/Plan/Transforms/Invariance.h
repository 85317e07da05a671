#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"

namespace sparse_mlir::compiler::plan {

/// Finds the ops that do the same each time that a loop reaches them.
class Invariance {
public:
  explicit Invariance(Operation *function);

  /// The outermost loop during which `op` does; null if there is none, or if `op` is new.
  Operation *loopOf(Operation *op) const { return loops_.lookup(op); }

  /// Whether `op` does the same whenever its operands are the same.
  static bool isRepeatable(Operation *op);

private:
  void visit(Block &block, SmallVector<Operation *> &around);

  /// How many of the loops around a value may change it.
  DenseMap<Value, size_t> depths_;
  DenseMap<Operation *, Operation *> loops_;
};

} // namespace sparse_mlir::compiler::plan
