// Moving values between groups, patterns and dense tensors. Each function does what the op of its
// name does, and fails like it.
#pragma once

#include "sparse-mlir/Runtime/Core/Pattern.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::runtime {

/// The `Context::FaultMessage` of an index outside `[-size, size)`.
inline std::string describeBadIndex(int64_t position, int64_t index, int64_t size) {
  return concat("index ", index, " at position ", position,
                " is out of range for a dimension of size ", size);
}

/// The result may share memory with `values`.
Ref<Tensor> groupSum(Context &context, const Grouping &grouping, const Tensor &values,
                     int axis = 0);
Ref<Tensor> groupSpread(Context &context, const Grouping &grouping, const Tensor &values,
                        int axis = 0);
Ref<Tensor> densify(Context &context, const Pattern &pattern, const Tensor &values);
Ref<Tensor> readAt(Context &context, const Pattern &pattern, const Tensor &dense);

} // namespace sparse_mlir::runtime
