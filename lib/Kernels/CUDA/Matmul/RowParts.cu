#include "Kernels/CUDA/Core/Launch.cuh"
#include "PartedRow.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

constexpr int kClasses = 6;
static_assert(1 << (kClasses - 1) == RowParts::kMostParts);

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

__device__ bool isHuge(const int32_t *offsets, int row, int partLength) {
  return offsets[row + 1] - offsets[row] > RowParts::longestRow(partLength);
}

/// A huge row gets one empty part.
__device__ PartedRow partsOf(const int32_t *offsets, int row, int partLength) {
  return {offsets[row], offsets[isHuge(offsets, row, partLength) ? row : row + 1], partLength};
}

/// Ranks each row within its class. A warp's rows keep their order, as they often gather the same
/// data.
__global__ void rankRows(const int32_t *offsets, int rowCount, int partLength, int *ranks,
                         ClassCounts *counts) {
  int row = threadIndex();
  LaneMask active = warpBallot(row < rowCount);
  if (row >= rowCount)
    return;
  if (isHuge(offsets, row, partLength))
    counts->hasHugeRow = 1;
  int rowClass = partsOf(offsets, row, partLength).doublings;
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
  PartedRow cut = partsOf(offsets, row, partLength);
  int count = cut.partCount();
  parts += counts->partsBefore(cut.doublings) + ranks[row] * count;
  int finished = isHuge(offsets, row, partLength) ? 0 : count;
  for (int part = 0; part < count; ++part)
    parts[part] = {row, cut.startOf(part), cut.startOf(part + 1), part == 0 ? finished : 0};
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
    return {room, found.partsBefore(-1), found.partsBefore(0), found.mostParts(),
            found.hasHugeRow != 0};
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
