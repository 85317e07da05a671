// Slicing tensors. Each function does what the op of its name does.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/Progression.h"

namespace sparse_mlir::runtime {

/// From the operand `range`, a first position and a length, and the attribute `step`. Fails unless
/// it lies in a dimension of `size`.
Progression rangeOf(const auto &call, int64_t size) {
  Shape bounds = call.range();
  if (bounds.rank() != 2)
    fail("a range is 2 integers, but this one is ", bounds.rank());
  return Progression{bounds[0], bounds[1], call.step()}.within(size);
}

/// Both share the memory of `x` if the range is everything.
Ref<Tensor> readRange(Context &context, const Tensor &x, int axis, const Progression &range);
Ref<Tensor> fillRange(Context &context, const Tensor &x, int axis, const Progression &range,
                      int64_t size);

/// Fails unless `part` is `first` but for its size along `axis`.
void requireJoinable(const Shape &first, const Shape &part, int axis);

inline Shape withSize(Shape shape, int axis, int64_t size) {
  shape[axis] = size;
  return shape;
}

} // namespace sparse_mlir::runtime
