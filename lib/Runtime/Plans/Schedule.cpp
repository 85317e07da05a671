#include "sparse-mlir/Runtime/Plans/Schedule.h"

#include "ViewPlan.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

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

kernels::PieceList listPieces(Context &context, const Pattern &pattern,
                              const kernels::ScheduleView &schedule, bool sorts,
                              PlanArrays &arrays) {
  using kernels::PieceKernels;
  const auto &family = context.kernels<PieceKernels>();
  int64_t count = schedule.tileCount + schedule.segmentCount;
  int64_t leadingCount = schedule.tileCount;
  Ref<Grouping> byClass;
  if (sorts) {
    constexpr int64_t kKeyCount = int64_t{PieceKernels::kClassCount} * PieceKernels::kKeysPerClass;
    Ref<Tensor> keys = context.allocate(DType::I32, {count});
    family.classify(context.stream(), schedule, pattern.columns(context)->array(),
                    pattern.columnCount(), keys->array().as<int32_t>());
    byClass = groupByKey(context, *keys, kKeyCount);
    std::vector<int64_t> hostOffsets(kKeyCount + 1);
    byClass->offsets->download(context, hostOffsets.data());
    kernels::IndexArray offsets{{hostOffsets.data(), byClass->offsets->dtype()}};
    leadingCount = offsets[PieceKernels::kKeysPerClass];
    count = offsets[kKeyCount - PieceKernels::kKeysPerClass];
  }
  auto *pieces = arrays.allocate<kernels::Piece>(context, count);
  family.list(context.stream(), schedule, byClass ? byClass->view().order : kernels::Array(), count,
              pieces);
  return {pieces, count, leadingCount};
}

} // namespace

kernels::ScheduleView scheduleOf(Context &context, const Pattern &pattern, int64_t tileSize) {
  return scheduleOffsets(context, pattern, pattern.offsets(context), pattern.nnz(), tileSize);
}

kernels::ScheduleView scheduleOf(Context &context, const Grouping &grouping, int64_t tileSize) {
  return scheduleOffsets(context, grouping, grouping.offsets, grouping.memberCount, tileSize);
}

kernels::PieceList piecesOf(Context &context, const Pattern &pattern,
                            const kernels::ScheduleView &schedule, Effort effort) {
  // A device runs this many pieces all at once, so their order matters only if they are long.
  constexpr int64_t kUnsortedPieces = 1 << 15;
  constexpr int64_t kUnsortedEntries = 1 << 20;
  bool sorts =
      effort == Effort::Thorough && (schedule.tileCount + schedule.segmentCount > kUnsortedPieces ||
                                     schedule.entryCount > kUnsortedEntries);
  PlanKey key{"pieces", &pattern, nullptr, {schedule.tileSize, sorts}};
  return cachedView<kernels::PieceList>(context, key, [&](PlanArrays &arrays) {
    return listPieces(context, pattern, schedule, sorts, arrays);
  });
}

kernels::CutRows cutRowsOf(Context &context, const Pattern &pattern,
                           const kernels::ScheduleView &schedule, Effort effort) {
  using kernels::CutRows;
  if (pattern.rowLengthBound() < schedule.tileSize)
    return {};
  PlanKey key{"cut rows", &pattern, nullptr, {schedule.tileSize, effort == Effort::Thorough}};
  return cachedView<CutRows>(context, key, [&](PlanArrays &arrays) {
    auto *room = arrays.allocate<kernels::CutRow>(context, schedule.tileCount / 2);
    auto *counts = arrays.allocate<kernels::CutRowCounts>(context, 1);
    context.kernels<kernels::CutRowKernels>().list(context.stream(), schedule, room, counts);
    if (effort == Effort::Quick)
      return CutRows{room, schedule.tileCount / 2, schedule.tileCount, counts};
    kernels::CutRowCounts found = context.stream().read(counts);
    return CutRows{room, found.rows, found.mostChunks};
  });
}

} // namespace sparse_mlir::runtime
