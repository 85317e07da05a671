#include "sparse-mlir/Kernels/Matmul/ColumnCodes.h"

#include "Kernels/CPU/Core/Parallel.h"

#include <atomic>
#include <span>

namespace sparse_mlir::kernels::cpu {
namespace {

struct Kernels final : ColumnCodeKernels {
  bool findNear(Stream &stream, const PatternView &pattern, const ScheduleView &schedule,
                uint16_t *codes, int32_t *table) const override {
    // A kernel reads a little past its tile, so any code must be a column in any tile.
    auto lastBase =
        static_cast<int32_t>(std::max<int64_t>(pattern.columnCount - 1 - UINT16_MAX, 0));
    std::atomic<bool> areNear = true;
    auto encode = [&](int64_t index, int) {
      if (!areNear)
        return;
      Tile tile = schedule.tile(index);
      std::span columns(pattern.columns.as<int32_t>() + tile.firstEntry,
                        tile.endEntry - tile.firstEntry);
      int32_t base = lastBase;
      int32_t highest = 0;
      for (int32_t column : columns) {
        base = std::min(base, column);
        highest = std::max(highest, column);
      }
      if (highest - base > UINT16_MAX)
        areNear = false;
      table[index] = base;
      std::ranges::transform(columns, codes + tile.firstEntry, [base](int32_t column) {
        return static_cast<uint16_t>(column - base);
      });
    };
    parallelForEach(stream, schedule.tileCount, ceilDiv(kTaskWork, schedule.tileSize), encode);
    return areNear;
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
