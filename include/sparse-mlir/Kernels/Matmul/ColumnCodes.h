// Compressed column indices, for a pattern that is used in many SpMVs. They cut memory traffic, and
// change no bit of the result.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Kernels/Core/Schedule.h"

namespace sparse_mlir::kernels {

enum class Coding : uint8_t {
  /// There are no codes.
  Plain,
  /// Each code is a 16-bit offset from the base column `table[tile]`, which halves the index
  /// traffic.
  Near,
  /// A code is the column itself, or `~k` for the frequent column `table[k]`. The vector's elements
  /// at the frequent columns are first packed together, so that they fit L1.
  Hot
};

struct ColumnCodes {
  Coding coding = Coding::Plain;
  const void *codes = nullptr;
  const int32_t *table = nullptr;
  int64_t tableSize = 0;
};

/// Each fills `codes` and `table` for a pattern with 32-bit indices, or returns false if its coding
/// does not suit the pattern.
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
