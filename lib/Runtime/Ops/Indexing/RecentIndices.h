#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::runtime {

/// The unsorted grouping of `index` into `size` groups: that of an earlier call, with all that has
/// been derived from it, or else `build()`. A tensor's memory can change, so contents are compared.
Ref<Grouping> recentGrouping(Context &context, const Tensor &index, int64_t size,
                             FunctionRef<Ref<Grouping>()> build);

} // namespace sparse_mlir::runtime
