#include "sparse-mlir/Runtime/Plans/Schedule.h"

#include "ViewPlan.h"
#include "sparse-mlir/Kernels/Core/Clusters.h"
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

struct UseCount final : Plan {
  int64_t bytes() const override { return 0; }

  std::atomic<int64_t> uses = 0;
};

/// Whether what the entries gather overflows a GPU's cache, in rows that are worth moving.
bool mayGainByClusters(const Pattern &pattern, int64_t gatheredBytes) {
  constexpr int64_t kFewestRows = 1 << 18, kFewestInRow = 3, kNarrowest = 64, kCached = 48 << 20;
  int64_t rows = pattern.rowCount();
  return rows == pattern.columnCount() && rows >= kFewestRows &&
         pattern.nnz() >= kFewestInRow * rows && pattern.indexType() == DType::I32 &&
         gatheredBytes >= std::max(kNarrowest, kCached / rows);
}

/// The rows by clusters. Null if they are well ordered as they are, or form no clusters.
kernels::Array clusteredRows(Context &context, const Pattern &pattern) {
  Ref<Tensor> order = derived(context, {"clustered rows", &pattern}, [&] {
    constexpr double kWellOrdered = 0.3, kLeastGain = 0.25;
    const auto &family = context.kernels<kernels::ClusterKernels>();
    kernels::PatternView view = pattern.withOffsets(context);
    if (double before = family.shareNearDiagonal(context.stream(), view, {});
        before < kWellOrdered) {
      Ref<Tensor> labels = context.allocate(DType::I32, {view.rowCount});
      family.label(context.stream(), view, labels->array().as<int32_t>());
      Ref<Grouping> clusters = groupByKey(context, *labels, view.rowCount);
      if (family.shareNearDiagonal(context.stream(), view, clusters->view().order) >
          before + kLeastGain)
        return clusters->order;
    }
    return context.allocate(DType::I32, {0});
  });
  return order->elements() > 0 ? order->array() : kernels::Array();
}

kernels::PieceList listPieces(Context &context, const Pattern &pattern,
                              const kernels::ScheduleView &schedule, bool sorts,
                              kernels::Array rowOrder, PlanArrays &arrays) {
  using kernels::PieceKernels;
  const auto &family = context.kernels<PieceKernels>();
  int64_t count = schedule.tileCount + schedule.segmentCount;
  int64_t leadingCount = schedule.tileCount;
  Ref<Grouping> byClass;
  if (sorts) {
    constexpr int64_t kKeyCount = int64_t{PieceKernels::kClassCount} * PieceKernels::kKeysPerClass;
    Ref<Tensor> keys = context.allocate(DType::I32, {count});
    family.classify(context.stream(), schedule, pattern.columns(context)->array(),
                    pattern.columnCount(), rowOrder, keys->array().as<int32_t>());
    byClass = groupByKey(context, *keys, kKeyCount);
    std::vector<int64_t> hostOffsets(kKeyCount + 1);
    byClass->offsets->download(context, hostOffsets.data());
    kernels::IndexArray offsets{{hostOffsets.data(), byClass->offsets->dtype()}};
    leadingCount = offsets[PieceKernels::kKeysPerClass];
    count = offsets[kKeyCount - PieceKernels::kKeysPerClass];
  }
  auto *pieces = arrays.allocate<kernels::Piece>(context, count);
  family.list(context.stream(), schedule, rowOrder,
              byClass ? byClass->view().order : kernels::Array(), count, pieces);
  return {pieces, count, leadingCount};
}

} // namespace

kernels::ScheduleView scheduleOf(Context &context, const Pattern &pattern, int64_t tileSize) {
  return scheduleOffsets(context, pattern, pattern.offsets(context), pattern.nnz(), tileSize);
}

kernels::ScheduleView scheduleOf(Context &context, const Grouping &grouping, int64_t tileSize) {
  return scheduleOffsets(context, grouping, grouping.offsets, grouping.memberCount, tileSize);
}

bool isUsedOften(Context &context, const PlanKey &key) {
  constexpr int64_t kUsesWithout = 3;
  auto count = context.plans().get<UseCount>(key, make<UseCount>);
  if (!context.isCaptured())
    ++count->uses;
  return count->uses > kUsesWithout;
}

kernels::PieceList piecesOf(Context &context, const Pattern &pattern,
                            const kernels::ScheduleView &schedule, int64_t gatheredBytes,
                            Effort effort) {
  // A device runs this many pieces all at once, so their order matters only if they are long.
  constexpr int64_t kUnsortedPieces = 1 << 15;
  constexpr int64_t kUnsortedEntries = 1 << 20;
  bool sorts =
      effort == Effort::Thorough && (schedule.tileCount + schedule.segmentCount > kUnsortedPieces ||
                                     schedule.entryCount > kUnsortedEntries);
  kernels::Array rowOrder;
  if (sorts && mayGainByClusters(pattern, gatheredBytes) &&
      isUsedOften(context, {"wide gathers", &pattern}))
    rowOrder = clusteredRows(context, pattern);
  PlanKey key{"pieces", &pattern, nullptr, {schedule.tileSize, sorts, rowOrder.data != nullptr}};
  return cachedView<kernels::PieceList>(context, key, [&](PlanArrays &arrays) {
    return listPieces(context, pattern, schedule, sorts, rowOrder, arrays);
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
