#include "sparse-mlir/Runtime/Plans/Pieces.h"

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::PieceKernels;

/// A device runs this many pieces all at once, so their order matters only if they are long.
constexpr int64_t kUnsortedPieces = 1 << 15;
constexpr int64_t kUnsortedEntries = 1 << 20;

struct Pieces final : Plan {
  Pieces(Ref<Tensor> storage, int64_t leadingCount)
      : storage(std::move(storage)), leadingCount(leadingCount) {}
  int64_t bytes() const override { return storage->bytes(); }

  const Ref<Tensor> storage;
  const int64_t leadingCount;
};

Ref<Pieces> listPieces(Context &context, const Pattern &pattern,
                       const kernels::ScheduleView &schedule) {
  const auto &family = context.kernels<PieceKernels>();
  int64_t count = schedule.tileCount + schedule.segmentCount;
  int64_t leadingCount = schedule.tileCount;
  Ref<Grouping> byClass;
  if (count > kUnsortedPieces || schedule.entryCount > kUnsortedEntries) {
    constexpr int64_t kKeyCount = int64_t{PieceKernels::kClassCount} * PieceKernels::kKeysPerClass;
    Ref<Tensor> keys = context.allocate(DType::I32, {count});
    family.classify(context.stream(), schedule, pattern.columns()->array(), pattern.columnCount(),
                    keys->array().as<int32_t>());
    byClass = groupByKey(context, *keys, kKeyCount);
    std::vector<int64_t> hostOffsets(kKeyCount + 1);
    byClass->offsets->download(context, hostOffsets.data());
    kernels::IndexArray offsets{{hostOffsets.data(), byClass->offsets->dtype()}};
    leadingCount = offsets[PieceKernels::kKeysPerClass];
    count = offsets[kKeyCount - PieceKernels::kKeysPerClass];
  }
  Ref<Tensor> storage = context.allocate(DType::UI8, {count, sizeof(kernels::Piece)});
  family.list(context.stream(), schedule, byClass ? byClass->view().order : kernels::Array(), count,
              storage->array().as<kernels::Piece>());
  return make<Pieces>(storage, leadingCount);
}

} // namespace

kernels::PieceList piecesOf(Context &context, const Pattern &pattern,
                            const kernels::ScheduleView &schedule) {
  auto pieces = context.plans().get<Pieces>({"pieces", &pattern, nullptr, {schedule.tileSize}},
                                            [&] { return listPieces(context, pattern, schedule); });
  context.keep(pieces);
  return {pieces->storage->array().as<kernels::Piece>(), pieces->storage->shape()[0],
          pieces->leadingCount};
}

} // namespace sparse_mlir::runtime
