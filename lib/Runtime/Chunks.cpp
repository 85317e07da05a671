#include "sparse-mlir/Runtime/Chunks.h"

#include "sparse-mlir/Runtime/Derived.h"

namespace sparse_mlir::runtime {

kernels::ChunkList chunksOf(Context &context, const Pattern &pattern,
                            const kernels::ScheduleView &schedule) {
  if (std::min(pattern.nnz(), pattern.columnCount()) < schedule.tileSize)
    return {};
  PlanKey key{"chunks", &pattern, nullptr, {schedule.tileSize, schedule.segmentCount}};
  Ref<Tensor> chunks = derived(context, key, [&] {
    Ref<Tensor> room = context.allocate(DType::UI8, {schedule.tileCount, sizeof(kernels::Chunk)});
    int64_t count = context.kernels<kernels::ChunkKernels>().list(
        context.stream(), schedule, room->array().as<kernels::Chunk>());
    return make<Tensor>(DType::UI8, Shape{count, sizeof(kernels::Chunk)}, room->buffer());
  });
  return {chunks->array().as<kernels::Chunk>(), chunks->shape()[0]};
}

} // namespace sparse_mlir::runtime
