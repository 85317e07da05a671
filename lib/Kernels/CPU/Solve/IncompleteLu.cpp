#include "Kernels/Common/Solve/IncompleteLu.h"

#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {
namespace {

/// The rows of a level lie far apart in memory, so only wide levels repay threads. Otherwise one
/// thread takes the rows in their own order, which gives the same bits.
struct Levels {
  template <class Body>
  static void run(Stream &stream, const OwnRows &matrix, const LevelSchedule &schedule,
                  int64_t columns, const Body &body) {
    constexpr int64_t kFewestTasks = 4;
    int64_t work = matrix.rowWork() * columns;
    int64_t tasksPerLevel = matrix.size * work / (schedule.count * kTaskWork + 1);
    auto takeRows = [&](int64_t begin, int64_t end, const IndexArray *rows) {
      const Body own = body;
      for (int64_t place = begin; place < end; ++place) {
        int64_t row = rows ? (*rows)[place] : Body::kIsUpper ? end - 1 - place : place;
        for (int64_t column = 0; column < columns; ++column)
          own(row, column);
      }
    };
    if (std::min<int64_t>(tasksPerLevel, threadCount(stream)) < kFewestTasks)
      return takeRows(0, matrix.size, nullptr);
    for (int64_t level = 0; level < schedule.count; ++level) {
      int64_t first = schedule.startsOnHost[level];
      parallelFor(stream, schedule.startsOnHost[level + 1] - first, ceilDiv(kTaskWork, work),
                  [&](int64_t begin, int64_t end) {
                    takeRows(first + begin, first + end, &schedule.rows);
                  });
    }
  }
};

[[maybe_unused]] const bool registered =
    kernelTable().add<CommonIncompleteLuKernels<Loops, Levels>>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
