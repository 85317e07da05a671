// Cheaper names for the columns of a pattern that multiplies a vector again and again. They change
// where the vector is read, and no bit of the result.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Schedule.h"

namespace sparse_mlir::kernels {

enum class Coding : uint8_t {
  /// There are no codes.
  Plain,
  /// 16 bits, counted from `table[tile]`: fewer bytes to stream.
  Near,
  /// The column, or `~k` for `table[k]`, one of the most frequent: gathered side by side, their
  /// elements fit the first cache.
  Hot
};

struct ColumnCodes {
  Coding coding = Coding::Plain;
  const void *codes = nullptr;
  const int32_t *table = nullptr;
  int64_t tableSize = 0;
};

/// For 32-bit indices. Each returns false if the pattern does not suit.
struct ColumnCodeKernels : KernelFamily {
  static constexpr const char *kName = "column codes";

  virtual bool findNear(Stream &stream, const PatternView &pattern, const ScheduleView &schedule,
                        uint16_t *codes, int32_t *table) const = 0;
  /// Only for a device that asks for `SpmmNeeds::hotColumns`.
  virtual bool findHot(Stream & /*stream*/, const PatternView & /*pattern*/, int64_t /*hotCount*/,
                       int32_t * /*codes*/, int32_t * /*table*/) const {
    return false;
  }
};

} // namespace sparse_mlir::kernels
