// The units of work of the sparse products. Each has a plain kernel for all types, and vector
// kernels for floats with 32-bit indices.
#pragma once

#include "sparse-mlir/Kernels/Sddmm.h"
#include "sparse-mlir/Kernels/Spmm.h"

namespace sparse_mlir::kernels::cpu {

constexpr int64_t kLargestSpmmTile = 2048;

struct SpmmTask {
  Tile tile;
  int64_t copy;
  /// A row of accumulators, for the chunk that the tile may start with.
  void *chunkResult;
};

using SpmmKernel = void (*)(const SpmmProblem &problem, const SpmmTask &task);
using SddmmKernel = void (*)(const SddmmProblem &problem, int64_t firstEntry, int64_t endEntry);

/// Null if there is none for this problem and processor.
SpmmKernel vectorKernelFor(const SpmmProblem &problem);
SddmmKernel vectorKernelFor(const SddmmProblem &problem);

/// How many entries ahead a kernel asks for the rows that it will gather.
constexpr int64_t kPrefetchDistance = 12;

/// Whether a gathered operand is too large for a core's own caches.
inline bool needsPrefetch(const GatheredOperand &operand, int64_t rowBytes) {
  return operand.rowCount * rowBytes > 512 << 10;
}

/// Asks for every cache line of `[data, data + bytes)`.
[[gnu::always_inline]] inline void prefetchBytes(const void *data, int64_t bytes,
                                                 bool startsOnLine) {
  constexpr int64_t kLine = 64;
  for (int64_t offset = 0; offset < bytes; offset += kLine)
    __builtin_prefetch(static_cast<const char *>(data) + offset);
  if (!startsOnLine)
    __builtin_prefetch(static_cast<const char *>(data) + bytes - 1);
}

} // namespace sparse_mlir::kernels::cpu
