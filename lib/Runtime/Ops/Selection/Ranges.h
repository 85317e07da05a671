// Slicing tensors. Each function does what the op of its name does.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"
#include "sparse-mlir/Support/Progression.h"

namespace sparse_mlir::runtime {

inline int axisOf(const Call &call) { return static_cast<int>(call.integer("axis")); }

/// The operand `range` with the attribute `step`. Fails unless it lies in a dimension of `size`.
Progression rangeOf(const Call &call, int range, int64_t size);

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
