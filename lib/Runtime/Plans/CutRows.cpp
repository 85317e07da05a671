#include "sparse-mlir/Runtime/Plans/CutRows.h"

#include "ViewPlan.h"

namespace sparse_mlir::runtime {

kernels::CutRows cutRowsOf(Context &context, const Pattern &pattern,
                           const kernels::ScheduleView &schedule) {
  if (std::min(pattern.nnz(), pattern.columnCount()) < schedule.tileSize)
    return {};
  PlanKey key{"cut rows", &pattern, nullptr, {schedule.tileSize}};
  return cachedView<kernels::CutRows>(context, key, [&](auto &rows, PlanArrays &arrays) {
    auto *room = arrays.allocate<kernels::CutRow>(context, schedule.tileCount / 2);
    rows = context.kernels<kernels::CutRowKernels>().list(context.stream(), schedule, room);
  });
}

} // namespace sparse_mlir::runtime
