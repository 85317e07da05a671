// The units of work of the sparse products. Each has a plain kernel for all types, and vector
// kernels for floats with 32-bit indices.
#pragma once

#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Kernels/Matmul/Bands.h"
#include "sparse-mlir/Kernels/Matmul/Sddmm.h"
#include "sparse-mlir/Kernels/Matmul/Spmm.h"

#include <algorithm>

namespace sparse_mlir::kernels::cpu {

constexpr int64_t kLargestSpmmTile = kLongestRun;
constexpr int64_t kLargestSddmmTask = 4096;

struct SpmmTask {
  Tile tile;
  int64_t copy;
  /// A row of accumulators, for the chunk that the tile may start with.
  void *chunkResult;
  /// See `BandKernels`; may be null.
  const uint8_t *bands;
  /// See `Coding::Near`; may be null.
  const uint16_t *codes = nullptr;
  int32_t firstColumn = 0;
};

using SpmmKernel = void (*)(const SpmmProblem &problem, const SpmmTask &task);
using SddmmKernel = void (*)(const SddmmProblem &problem, int64_t firstEntry, int64_t endEntry);

/// These are for 32-bit indices, and null if the processor or the problem has none.
SpmmKernel vectorSpmmKernel(const SpmmProblem &problem);
/// For sums and means with one dense column, which all rows share.
SpmmKernel vectorSpmvKernel(DType dtype);
SddmmKernel vectorSddmmKernel(const SddmmProblem &problem);

/// Whether entries `[first, end)` should prefetch the rows that they gather. That is a loss if the
/// operand fits a core's caches, or if columns are consecutive, as in a mesh: the hardware
/// prefetcher then does the job.
inline bool needsPrefetch(const PatternView &pattern, int64_t first, int64_t end,
                          int64_t rowBytes) {
  constexpr int64_t kCachedBytes = 512 << 10;
  constexpr int64_t kSample = 32;
  if (pattern.columnCount * rowBytes <= kCachedBytes)
    return false;
  const auto *columns = pattern.columns.as<int32_t>();
  int adjacent = 0;
  for (int64_t entry = first + 1; entry < std::min(end, first + kSample); ++entry)
    adjacent += columns[entry] == columns[entry - 1] + 1 ? 1 : 0;
  return adjacent < kSample / 4;
}

} // namespace sparse_mlir::kernels::cpu
