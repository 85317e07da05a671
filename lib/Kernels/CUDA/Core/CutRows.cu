#include "sparse-mlir/Kernels/Core/CutRows.h"

#include "Launch.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

struct Counts {
  unsigned long long rows, mostChunks;
};

__global__ void appendCutRows(ScheduleView schedule, CutRow *rows, Counts *counts) {
  int64_t tile = threadIndex();
  int64_t chunks = tile < schedule.tileCount ? schedule.chunksFrom(tile) : 0;
  if (chunks == 0)
    return;
  int64_t row = schedule.cuts[tile].segment;
  int64_t length = schedule.offset(row + 1) - schedule.offset(row);
  rows[atomicAdd(&counts->rows, 1)] = {row, length, tile, chunks};
  atomicMax(&counts->mostChunks, chunks);
}

struct Kernels final : CutRowKernels {
  CutRows list(Stream &stream, const ScheduleView &schedule, CutRow *room) const override {
    auto *counts = stream.scratch<Counts>(1);
    stream.setBytes(counts, 0, sizeof(Counts));
    launch(stream, appendCutRows, threads(schedule.tileCount), schedule, room, counts);
    Counts found = stream.read(counts);
    return {room, static_cast<int64_t>(found.rows), static_cast<int64_t>(found.mostChunks)};
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
