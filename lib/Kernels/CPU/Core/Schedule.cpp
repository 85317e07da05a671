#include "sparse-mlir/Kernels/Core/Schedule.h"

#include "Parallel.h"

namespace sparse_mlir::kernels::cpu {
namespace {

struct Kernels final : ScheduleKernels {
  void findCuts(Stream &stream, const ScheduleView &schedule) const override {
    constexpr int64_t kSearchWork = 64;
    parallelForEach(stream, schedule.tileCount + 1, kTaskWork / kSearchWork,
                    [&](int64_t index, int) { schedule.cuts[index] = schedule.findCut(index); });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
