// The scalar ops in a nest of loops, as fields.
#pragma once

#include "LoopNest.h"

namespace sparse_mlir::compiler::upstream {

/// An op of `arith`, `math` or `complex`. The result is sparse where absent operands give 0.
Field elementwise(LoopNest &nest, Operation *op, ArrayRef<Field> operands);

class Body {
public:
  /// Fails if an op of `block` has an effect.
  Body(LoopNest &nest, Block &block);

  void define(Value scalar, Field field) { fields_[scalar] = std::move(field); }
  /// Builds what `scalar` needs, and nothing else.
  Field fieldOf(Value scalar);
  /// The same, but right only in `support`. So what is dense in several of its loops, such as
  /// `exp(u[i] + v[j])`, costs only the entries.
  Field fieldAt(Value scalar, const Support &support);
  /// What a region of `sparse_tensor` yields for `arguments`, in the iterations of `support`.
  Field inRegion(Region &region, const Support &support, ArrayRef<Field> arguments);
  /// The same for tensors that broadcast. `captured` has one for each of `capturedBy(region)`.
  Value inRegion(Region &region, ValueRange arguments, ValueRange captured);

  LoopNest &nest;

private:
  /// The ops that `scalar` is computed from through wanted values, in their order.
  SmallVector<Operation *> slice(Value scalar, function_ref<bool(Value)> isWanted) const;
  Field evaluate(Operation *op);

  Field unary(Operation *op);
  Field binary(Operation *op);
  Field extract(Operation *op);

  Block &block_;
  DenseMap<Value, Field> fields_;
};

/// The values from outside `region` that it uses.
SmallVector<Value> capturedBy(Region &region);

inline bool isNamed(Operation *op, StringRef name) {
  return op != nullptr && op->getName().getStringRef() == name;
}

} // namespace sparse_mlir::compiler::upstream
