#include "sparse-mlir/Runtime/Schedule.h"

#include "sparse-mlir/Runtime/Context.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::runtime {
namespace {

struct Schedule final : Plan {
  explicit Schedule(Ref<Tensor> cuts) : cuts(std::move(cuts)) {}
  int64_t bytes() const override { return cuts->bytes(); }

  const Ref<Tensor> cuts;
};

kernels::ScheduleView scheduleOffsets(Context &context, const Structure &source,
                                      const Ref<Tensor> &offsets, int64_t entryCount,
                                      int64_t tileSize) {
  int64_t segmentCount = offsets->elements() - 1;
  int64_t tileCount = ceilDiv(segmentCount + entryCount, tileSize);
  kernels::ScheduleView view{offsets->array(), segmentCount, entryCount,
                             tileSize,         tileCount,    nullptr};
  auto schedule = context.plans().get<Schedule>({"schedule", &source, nullptr, {tileSize}}, [&] {
    Ref<Tensor> cuts = context.allocate(DType::I64, {tileCount + 1, 2});
    view.cuts = cuts->array().as<kernels::Cut>();
    context.kernels<kernels::ScheduleKernels>().findCuts(context.stream(), view);
    return make<Schedule>(cuts);
  });
  view.cuts = schedule->cuts->array().as<kernels::Cut>();
  context.keep(schedule);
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
