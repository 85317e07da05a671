// The dialect in which patterns, plans and values are apart. See `dialects/Plan/Dialect.td`.
#pragma once

#include "sparse-mlir/Dialect/Plan/IR/Sizes.h"

#include "sparse-mlir/Dialect/Plan/IR/Dialect.h.inc"
#include "sparse-mlir/Dialect/Plan/IR/Interfaces.h.inc"
#define GET_TYPEDEF_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Types.h.inc"
#define GET_OP_CLASSES
#include "sparse-mlir/Dialect/Plan/IR/Ops.h.inc"

namespace sparse_mlir::compiler {
namespace plan {

#include "sparse-mlir/Dialect/Plan/IR/Families.h.inc"

/// On a function whose body is in this dialect.
constexpr llvm::StringLiteral kSplit = "sparse.split";

/// The operands of `attend`, with which those of `attend_grad` begin. An absent one is null.
struct AttendOperands {
  static AttendOperands of(Operation *op);

  /// Those that have gradients, in order.
  SmallVector<Value> inputs() const;
  SmallVector<Value> all() const;
  /// Of an `attend`.
  SmallVector<Type> resultTypes() const;

  Value pattern = {}, query = {}, key = {}, value = {};
  Value keyBias = {}, bias = {};
  Value seed = {}, isDropping = {};
};

} // namespace plan

// Most of the compiler works in this dialect, so `AddOp` is `plan::AddOp` outside `sparse`.
using namespace plan;

} // namespace sparse_mlir::compiler
