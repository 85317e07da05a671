#include "sparse-mlir/Kernels/Chunks.h"

#include "Launch.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

__global__ void appendChunks(ScheduleView schedule, Chunk *chunks, unsigned *count) {
  int64_t index = threadIndex();
  if (index >= schedule.tileCount)
    return;
  Tile tile = schedule.tile(index);
  if (!tile.startsWithChunk)
    return;
  int64_t segment = tile.firstSegment;
  int64_t end = min(schedule.offset(segment + 1), tile.endEntry);
  chunks[atomicAdd(count, 1)] = {segment,
                                 tile.firstEntry,
                                 static_cast<int32_t>(index),
                                 static_cast<int32_t>(schedule.firstTileOf(segment)),
                                 static_cast<int32_t>(schedule.lastTileOf(segment)),
                                 static_cast<int32_t>(end - tile.firstEntry)};
}

struct Kernels final : ChunkKernels {
  int64_t list(Stream &stream, const ScheduleView &schedule, Chunk *chunks) const override {
    auto *count = stream.scratch<unsigned>(1);
    stream.setBytes(count, 0, sizeof(*count));
    launch(stream, appendChunks, threads(schedule.tileCount), schedule, chunks, count);
    return stream.read(count);
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
