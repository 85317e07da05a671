// A wide level of the schedule is a launch. Consecutive narrow ones are one launch of one block,
// with a barrier between them.
#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Solve/IncompleteLu.h"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kNarrowThreads = 512;

/// With more than one level there must be only one block.
template <class Body>
__global__ void __launch_bounds__(kNarrowThreads)
    runLevels(IndexArray rows, const int64_t *starts, int64_t levels, int64_t columns,
              const __grid_constant__ Body body) {
  int64_t stride = static_cast<int64_t>(gridDim.x) * blockDim.x;
  for (int64_t level = 0; level < levels; ++level) {
    int64_t first = starts[level], count = (starts[level + 1] - first) * columns;
    for (int64_t item = threadIndex(); item < count; item += stride)
      body(rows[first + item / columns], item % columns);
    __syncthreads();
  }
}

struct Levels {
  template <class Body>
  static void run(Stream &stream, const OwnRows &, const LevelSchedule &schedule, int64_t columns,
                  const Body &body) {
    auto widthOf = [&](int64_t level) {
      return (schedule.startsOnHost[level + 1] - schedule.startsOnHost[level]) * columns;
    };
    auto isNarrow = [&](int64_t level) { return widthOf(level) <= 2 * kNarrowThreads; };
    for (int64_t level = 0, end = 0; level < schedule.count; level = end) {
      while (end < schedule.count && isNarrow(end))
        ++end;
      LaunchShape shape = end > level ? blocks(1, kNarrowThreads) : threads(widthOf(end++));
      launch(stream, runLevels<Body>, shape, schedule.rows, schedule.starts + level, end - level,
             columns, body);
    }
  }
};

[[maybe_unused]] const bool registered =
    kernelTable().add<CommonIncompleteLuKernels<Loops, Levels>>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
