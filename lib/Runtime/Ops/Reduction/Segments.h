// What the ops on groups and on the rows of patterns share.
#pragma once

#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Kernels/Reduction/Reduce.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {

/// The dense dimensions of a pattern's values. Fails unless there is a value for each entry.
Shape denseShapeOf(const Pattern &pattern, const Tensor &values);

/// `kernels::GatherKernels::scatterAdd` for any element type.
void scatterAdd(Context &context, kernels::RowMap map, const Tensor &list, const Tensor &table);

struct SegmentOptions {
  /// The number of outer dimensions.
  int axis = 0;
  kernels::Reduction reduction = kernels::Reduction::Sum;
  /// Whether to add to what the result holds.
  bool accumulates = false;
  /// No segment has more entries.
  int64_t longest = std::numeric_limits<int64_t>::max();
};

/// Each reduces `[outer..., items..., inner...]` into `[outer..., segments, inner...]`. A grouping
/// must have offsets.
void reduceSegments(Context &context, const Grouping &groups, const Tensor &values,
                    const Tensor &result, const SegmentOptions &options);
void reduceSegments(Context &context, const Pattern &rows, const Tensor &values,
                    const Tensor &result, const SegmentOptions &options);

} // namespace sparse_mlir::runtime
