#include "sparse-mlir/Runtime/Plans/Grouping.h"

#include "PatternArrays.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"

namespace sparse_mlir::runtime {

Ref<Grouping> groupByKey(Context &context, const Tensor &keys, int64_t groupCount) {
  int64_t count = keys.elements();
  DType type = context.indexTypeFor(std::max(count, groupCount));
  Ref<Tensor> typedKeys = withIndexType(context, keys, type);
  Ref<Tensor> offsets = context.allocate(type, {std::max(groupCount, groupCount + 1)});
  const auto &sorts = context.kernels<kernels::SortKernels>();

  // Sorted keys need no order. The test makes the host wait for a GPU, which only many keys repay,
  // and which a capture cannot do.
  constexpr int64_t kFewestKeysOnGpu = 1 << 20;
  kernels::PatternView view{groupCount, groupCount, count, {}, {}, typedKeys->array()};
  if ((context.isHost() || (count >= kFewestKeysOnGpu && !context.isCaptured())) &&
      sorts.areSorted(context.stream(), view, false)) {
    view.offsets = offsets->array();
    view.rows = typedKeys->array();
    context.kernels<kernels::PatternKernels>().deriveOffsets(context.stream(), view);
    return make<Grouping>(keys.shape(), groupCount, count, offsets, Ref<Tensor>());
  }
  auto grouping =
      make<Grouping>(keys.shape(), groupCount, count, offsets, context.allocate(type, {count}));
  sorts.group(context.stream(), typedKeys->array(), grouping->view(), {}, {});
  return grouping;
}

} // namespace sparse_mlir::runtime
