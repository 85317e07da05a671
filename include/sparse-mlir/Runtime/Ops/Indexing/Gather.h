// Moving values between the items and the groups of a `Grouping`.
#pragma once

#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {

/// The ops `group_sum` and `group_spread`. The result may share memory with `values`.
Ref<Tensor> groupSum(Context &context, const Grouping &plan, const Tensor &values, int axis = 0);
Ref<Tensor> groupSpread(Context &context, const Grouping &grouping, const Tensor &values,
                        int axis = 0);

/// The group of each item, or -1. Valid until the current op ends.
Ref<Tensor> keysOf(Context &context, const Grouping &grouping);

} // namespace sparse_mlir::runtime
