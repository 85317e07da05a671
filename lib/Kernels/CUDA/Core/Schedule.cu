#include "sparse-mlir/Kernels/Core/Schedule.h"

#include "Launch.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

__global__ void searchCuts(ScheduleView schedule) {
  if (int64_t index = threadIndex(); index <= schedule.tileCount)
    schedule.cuts[index] = schedule.findCut(index);
}

struct Kernels final : ScheduleKernels {
  void findCuts(Stream &stream, const ScheduleView &schedule) const override {
    launch(stream, searchCuts, threads(schedule.tileCount + 1), schedule);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
