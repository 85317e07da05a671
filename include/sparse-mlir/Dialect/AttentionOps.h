#pragma once

#include "sparse-mlir/Dialect/Sparse/IR/Dialect.h"

#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/AttentionOps.h.inc"

namespace sparse_mlir::compiler {

/// The operands of `attend`, with which those of `attend_grad` begin. An absent one is null.
struct AttendOperands {
  static AttendOperands of(Operation *op);

  /// Those that have gradients, in order.
  SmallVector<Value> inputs() const;
  SmallVector<Value> all() const;
  /// Of an `attend` in split form.
  SmallVector<Type> resultTypes() const;

  Value pattern = {}, query = {}, key = {}, value = {};
  Value keyBias = {}, bias = {};
  Value seed = {}, isDropping = {};
};

} // namespace sparse_mlir::compiler
