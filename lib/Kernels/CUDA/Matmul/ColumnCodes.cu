#include "sparse-mlir/Kernels/Matmul/ColumnCodes.h"

#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// Makes `Coding::Near` codes, a warp for each tile. All warps stop soon after one has failed.
__global__ void countFromLowest(ScheduleView schedule, const int32_t *columns, uint16_t *codes,
                                int32_t *lowests, volatile int *isTooFar) {
  int64_t tile = threadIndex() / kWarpSize;
  if (tile >= schedule.tileCount || warpAny(*isTooFar))
    return;
  int64_t first = schedule.cuts[tile].entry + threadIdx.x % kWarpSize;
  int64_t end = schedule.cuts[tile + 1].entry;
  int32_t lowest = INT_MAX;
#pragma unroll 8
  for (int64_t entry = first; entry < end; entry += kWarpSize)
    lowest = min(lowest, columns[entry]);
  lowests[tile] = lowest = warpMin(lowest);
  int32_t allCodes = 0;
#pragma unroll 8
  for (int64_t entry = first; entry < end; entry += kWarpSize) {
    int32_t code = __ldg(columns + entry) - lowest;
    codes[entry] = code;
    allCodes |= code;
  }
  if (allCodes > UINT16_MAX)
    *isTooFar = 1;
}

/// Column frequencies are sampled from one group of `kWarpSize` entries in this many.
constexpr int kSampleStep = 4;
/// Sort keys fall from here as counts rise.
constexpr int kCountBits = 16;
constexpr uint32_t kMostCounted = (1 << kCountBits) - 1;

bool findHotColumns(Stream &stream, const PatternView &pattern, int64_t hotCount, int32_t *codes,
                    int32_t *table) {
  const int32_t *columns = pattern.columns.as<int32_t>();
  int64_t size = pattern.columnCount;
  int64_t samples = pattern.nnz / (kSampleStep * kWarpSize) * kWarpSize;
  auto *counts = stream.scratch<uint32_t>(size + 1);
  stream.setBytes(counts, 0, (size + 1) * sizeof(uint32_t));
  Loops::forEach(stream, samples, [=] __device__(int64_t i) {
    atomicAdd(&counts[columns[(i - i % kWarpSize) * kSampleStep + i % kWarpSize]], 1);
  });
  auto *keys = stream.scratch<uint32_t>(size);
  auto *codeOf = stream.scratch<int32_t>(size);
  Loops::forEach(stream, size, [=] __device__(int64_t column) {
    keys[column] = kMostCounted - min(counts[column], uint32_t{kMostCounted});
    codeOf[column] = column;
  });
  auto *order = stream.scratch<int32_t>(size);
  Loops::sortKeys(stream, keys, size, {0, kCountBits}, stream.scratch<uint32_t>(size), order);
  uint32_t *hotSamples = counts + size;
  Loops::forEach(stream, hotCount, [=] __device__(int64_t rank) {
    int32_t column = table[rank] = order[rank];
    codeOf[column] = ~static_cast<int32_t>(rank);
    atomicAdd(hotSamples, counts[column]);
  });
  if (stream.read(hotSamples) < samples / 2)
    return false;
  Loops::forEach(stream, pattern.nnz,
                 [=] __device__(int64_t entry) { codes[entry] = codeOf[columns[entry]]; });
  return true;
}

struct Kernels final : ColumnCodeKernels {
  bool findNear(Stream &stream, const PatternView &pattern, const ScheduleView &schedule,
                uint16_t *codes, int32_t *table) const override {
    int *isTooFar = stream.scratch<int>(1);
    stream.setBytes(isTooFar, 0, sizeof(int));
    launch(stream, countFromLowest, threads(schedule.tileCount * kWarpSize), schedule,
           pattern.columns.as<int32_t>(), codes, table, isTooFar);
    return stream.read(isTooFar) == 0;
  }

  bool findHot(Stream &stream, const PatternView &pattern, int64_t hotCount, int32_t *codes,
               int32_t *table) const override {
    return hotCount < pattern.columnCount && pattern.columnCount < pattern.nnz &&
           findHotColumns(stream, pattern, hotCount, codes, table);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
