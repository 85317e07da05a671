#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {

/// The checked, unsorted grouping of `index` into `size` groups: if possible that of an earlier
/// call, with all that has been derived from it. A tensor's memory can change, so contents are
/// compared, unless its `IndexNote` vouches for them.
Ref<Grouping> groupIndex(Context &context, const Tensor &index, int64_t size, bool isStrict);

} // namespace sparse_mlir::runtime
