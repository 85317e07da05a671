#include "sparse-mlir/Kernels/Matmul/RowParts.h"

#include "Kernels/CUDA/Core/Launch.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kClasses = 6;
static_assert(1 << (kClasses - 1) == RowParts::kMostParts);
/// A longer part takes more time than a second launch.
constexpr int kLongestPart = 64;

struct ClassCounts {
  /// By the logarithm of the number of parts.
  int rows[kClasses];
  int hasHugeRow;

  __host__ __device__ int partsBefore(int rowClass) const {
    int parts = 0;
    for (int higher = rowClass + 1; higher < kClasses; ++higher)
      parts += rows[higher] << higher;
    return parts;
  }
  int mostParts() const {
    int rowClass = kClasses - 1;
    while (rowClass > 0 && rows[rowClass] == 0)
      --rowClass;
    return 1 << rowClass;
  }
};

__device__ int classOf(int length, int partLength) {
  return min(32 - __clz(max(length - 1, 0) / partLength), kClasses - 1);
}

/// Ranks each row within its class. A warp's rows keep their order, as they often gather the same
/// data.
__global__ void rankRows(const int32_t *offsets, int rowCount, int partLength, int *ranks,
                         ClassCounts *counts) {
  int row = threadIndex();
  LaneMask active = warpBallot(row < rowCount);
  if (row >= rowCount)
    return;
  int length = offsets[row + 1] - offsets[row];
  if (length > RowParts::kMostParts * max(kLongestPart, partLength))
    counts->hasHugeRow = 1;
  int rowClass = classOf(length, partLength);
  LaneMask alike = warpMatch(rowClass, active);
  int before = countLanes(alike & lanesBelow(laneNumber()));
  int first = before == 0 ? atomicAdd(&counts->rows[rowClass], countLanes(alike)) : 0;
  ranks[row] = shuffleFrom(first, firstLane(alike), kWarpSize, active) + before;
}

__global__ void cutRows(const int32_t *offsets, int rowCount, int partLength, const int *ranks,
                        const ClassCounts *counts, RowPart *parts) {
  int row = threadIndex();
  if (row >= rowCount)
    return;
  int first = offsets[row];
  int end = offsets[row + 1];
  int rowClass = classOf(end - first, partLength);
  int count = 1 << rowClass;
  parts += counts->partsBefore(rowClass) + ranks[row] * count;
  // Entries are loaded in aligned runs of four.
  auto boundOf = [&](int part) {
    return part == count ? end : max((first + ((end - first) * part >> rowClass)) & -4, first);
  };
  for (int part = 0; part < count; ++part)
    parts[part] = {row, boundOf(part), boundOf(part + 1), part == 0 ? count : 0};
}

struct Kernels final : RowPartKernels {
  RowParts list(Stream &stream, const PatternView &pattern, int64_t partLength,
                RowPart *room) const override {
    const auto *offsets = pattern.offsets.as<int32_t>();
    auto *ranks = stream.scratch<int>(pattern.rowCount);
    auto *counts = stream.scratch<ClassCounts>(1);
    stream.setBytes(counts, 0, sizeof(ClassCounts));
    LaunchShape shape = threads(pattern.rowCount);
    launch(stream, rankRows, shape, offsets, pattern.rowCount, partLength, ranks, counts);
    launch(stream, cutRows, shape, offsets, pattern.rowCount, partLength, ranks, counts, room);
    ClassCounts found = stream.read(counts);
    if (found.hasHugeRow != 0)
      return {};
    return {room, found.partsBefore(-1), found.partsBefore(0), found.mostParts()};
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
