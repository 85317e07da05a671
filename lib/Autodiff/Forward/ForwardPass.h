#pragma once

#include "Autodiff/Reverse/Pullback.h"

namespace sparse_mlir::compiler {

/// Gives each active value of a function a *tangent*, which is computed right behind it. Loops and
/// branches carry the two side by side, so nothing is kept for later. The tangent of a tape is a
/// tape of the tangents. What any other is, the subclass says.
class ForwardPass : public Pullback {
public:
  using Pullback::Pullback;
  virtual ~ForwardPass() = default;

  void setTangent(Value value, Value tangent) {
    if (tangent)
      tangents_[value] = tangent;
  }
  Value tangentOrZeros(Value value) {
    Value known = tangents_.lookup(value);
    return known ? known : zerosFor(value);
  }

  void forward(ArrayRef<Operation *> ops);
  static SmallVector<Operation *> opsOf(Block &block) {
    return llvm::to_vector(llvm::make_pointer_range(block.without_terminator()));
  }

protected:
  virtual Type tangentType(Value value) = 0;
  /// The tangent of a value that has none.
  virtual Value zerosFor(Value value) = 0;
  /// Sets the tangents of the results of `op`, some operand of which has one.
  virtual void push(Operation *op) = 0;

  DenseMap<Value, Value> tangents_;

private:
  void forwardTape(Operation *op);
  void forwardControlFlow(Operation *op);
};

} // namespace sparse_mlir::compiler
