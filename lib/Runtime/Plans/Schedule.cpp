#include "sparse-mlir/Runtime/Plans/Schedule.h"

#include "sparse-mlir/Runtime/Plans/Derived.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::runtime {
namespace {

kernels::ScheduleView scheduleOffsets(Context &context, const Structure &source,
                                      const Ref<Tensor> &offsets, int64_t entryCount,
                                      int64_t tileSize) {
  int64_t segmentCount = offsets->elements() - 1;
  int64_t tileCount = ceilDiv(segmentCount + entryCount, tileSize);
  kernels::ScheduleView view{offsets->array(), segmentCount, entryCount,
                             tileSize,         tileCount,    nullptr};
  auto findCuts = [&] {
    Ref<Tensor> cuts = context.allocate(DType::I64, {tileCount + 1, 2});
    view.cuts = cuts->array().as<kernels::Cut>();
    context.kernels<kernels::ScheduleKernels>().findCuts(context.stream(), view);
    return cuts;
  };
  PlanKey key{"schedule", &source, nullptr, {tileSize}};
  view.cuts = derived(context, key, findCuts)->array().as<kernels::Cut>();
  return view;
}

} // namespace

kernels::ScheduleView scheduleOf(Context &context, const Pattern &pattern, int64_t tileSize) {
  return scheduleOffsets(context, pattern, pattern.offsets(context), pattern.nnz(), tileSize);
}

kernels::ScheduleView scheduleOf(Context &context, const Grouping &grouping, int64_t tileSize) {
  return scheduleOffsets(context, grouping, grouping.offsets, grouping.memberCount, tileSize);
}

} // namespace sparse_mlir::runtime
