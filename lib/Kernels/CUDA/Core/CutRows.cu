#include "sparse-mlir/Kernels/Core/CutRows.h"

#include "Launch.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

__global__ void appendCutRows(ScheduleView schedule, CutRow *rows, CutRowCounts *counts) {
  int64_t tile = threadIndex();
  int64_t chunks = tile < schedule.tileCount ? schedule.chunksFrom(tile) : 0;
  if (chunks == 0)
    return;
  int64_t row = schedule.cuts[tile].segment;
  int64_t length = schedule.offset(row + 1) - schedule.offset(row);
  using Word = unsigned long long;
  rows[atomicAdd(reinterpret_cast<Word *>(&counts->rows), 1)] = {row, length, tile, chunks};
  atomicMax(reinterpret_cast<Word *>(&counts->mostChunks), chunks);
}

struct Kernels final : CutRowKernels {
  void list(Stream &stream, const ScheduleView &schedule, CutRow *room,
            CutRowCounts *counts) const override {
    stream.setBytes(counts, 0, sizeof(CutRowCounts));
    launch(stream, appendCutRows, threads(schedule.tileCount), schedule, room, counts);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
