#pragma once

#include "sparse-mlir/Dialect/Plan/IR/GraphBuilder.h"
#include "sparse-mlir/Dialect/Sparse/IR/Ops.h"

namespace sparse_mlir::compiler::sparse {

/// Builds the ops that a composite op stands for. Their errors name that op.
class Composer : public GraphBuilder {
public:
  explicit Composer(Operation *composite);

  /// The result of an op, in its inferred type. It may be composite too.
  template <class Op>
  Value apply(ValueRange operands, Attributes attributes = {}) {
    SmallVector<Type> types;
    if (failed(Op::inferReturnTypes(context, location, operands, getDictionaryAttr(attributes),
                                    nullptr, {}, types)))
      throw Reported();
    return expanded(build<Op>(types, operands, attributes))[0];
  }
  /// In the type that sums are made in, so that the steps in between do not round to 16 bits.
  Value widen(Value value);

  /// The results of `op`, or if it is composite those of the ops that replace it.
  SmallVector<Value> expanded(Operation *op);

  /// Thrown once an error has been shown.
  struct Reported {};

private:
  Value castTo(Type type, Value value) {
    return type == value.getType() ? value : make<CastOp>(type, value);
  }
};

} // namespace sparse_mlir::compiler::sparse
