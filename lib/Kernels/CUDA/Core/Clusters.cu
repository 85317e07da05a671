// Label propagation: in each round, a row takes the commonest label among its columns.
#include "sparse-mlir/Kernels/Core/Clusters.h"

#include "Loops.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// A warp takes a row. Its last lane votes for the row's own label, and the others for those of a
/// sample of its columns. Without `labels`, each row is its own.
__global__ void vote(const int32_t *offsets, const int32_t *columns, int rowCount,
                     const int32_t *labels, int32_t *winners) {
  constexpr int kSampled = kWarpSize - 1, kTieBits = 25;
  constexpr unsigned kScrambler = 0x9E3779B1;
  int64_t row = threadIndex() / kWarpSize;
  if (row >= rowCount)
    return;
  int first = offsets[row], length = offsets[row + 1] - first;
  int voter = row;
  if (laneNumber() < min(length, kSampled))
    voter = columns[first + int64_t{laneNumber()} * max(length, kSampled) / kSampled];
  bool votes = voter != row || laneNumber() == kSampled;
  int label = !votes ? -1 : labels ? labels[voter] : voter;
  // All rows break ties alike, and so agree on a label.
  unsigned tie = label * kScrambler;
  tie = (tie ^ tie >> 15) * kScrambler >> (32 - kTieBits);
  int support = countLanes(warpMatch(label)) << kTieBits | tie;
  support = votes ? support : 0;
  if (laneNumber() == firstLane(warpBallot(support == warpMax(support))))
    winners[row] = label;
}

struct Kernels final : ClusterKernels {
  void label(Stream &stream, const PatternView &pattern, int32_t *labels) const override {
    // So many find communities of thousands, and a mesh's clusters then hardly grow any more.
    constexpr int kRounds = 6;
    auto *earlier = stream.scratch<int32_t>(pattern.rowCount);
    for (int round = 0; round < kRounds; ++round, std::swap(labels, earlier))
      launch(stream, vote, threads(pattern.rowCount * kWarpSize), pattern.offsets.as<int32_t>(),
             pattern.columns.as<int32_t>(), pattern.rowCount, round == 0 ? nullptr : labels,
             earlier);
    static_assert(kRounds % 2 == 0, "the last round writes the caller's labels");
  }

  double shareNearDiagonal(Stream &stream, const PatternView &pattern, Array order) const override {
    constexpr int kSamples = 4096, kNear = 1 << 14;
    int32_t *places = order.data ? stream.scratch<int32_t>(pattern.rowCount) : nullptr;
    if (places)
      Loops::forEach(stream, pattern.rowCount,
                     [=] __device__(int64_t place) { places[IndexArray{order}[place]] = place; });
    int *near = stream.scratch<int>(1);
    stream.setBytes(near, 0, sizeof(int));
    const int32_t *offsets = pattern.offsets.as<int32_t>(),
                  *columns = pattern.columns.as<int32_t>();
    int64_t nnz = pattern.nnz, rowCount = pattern.rowCount;
    Loops::forEach(stream, kSamples, [=] __device__(int64_t sample) {
      // The second term keeps it from always meeting the same place in rows of one length.
      auto entry = static_cast<int32_t>((sample * nnz / kSamples + sample * sample) % nnz);
      int32_t row = rowOf<int32_t>(offsets, entry, 0, rowCount - 1), column = columns[entry];
      if (abs(places ? places[row] - places[column] : row - column) < kNear)
        atomicAdd(near, 1);
    });
    return static_cast<double>(stream.read(near)) / kSamples;
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
