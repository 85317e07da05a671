// The best candidate of each chunk of a long row waits in a slot, `[tiles, width]`.
#include "RowArgmax.h"

#include "StagedTile.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

struct Better {
  template <class Wide>
  __device__ Candidate<Wide> operator()(Candidate<Wide> a, Candidate<Wide> b) const {
    return a.orBetter(b);
  }
};

/// A block for each tile and slab.
template <class T>
__global__ void __launch_bounds__(kBlockSize)
    searchTiles(const __grid_constant__ RowArgmax problem, Slabs slabs,
                Candidate<Accumulator<T>> *slots) {
  using Wide = Accumulator<T>;
  __shared__ StagedTile<Wide> staged;
  Tile tile = problem.schedule.tile(slabs.block());
  const T *values = static_cast<const T *>(problem.values.data) + tile.firstEntry * slabs.columns +
                    slabs.column();
  staged.stageSegments(problem.schedule, tile, slabs);
  auto load = [&](const int (&entries)[kLoadBatch], T(&loaded)[kLoadBatch]) {
#pragma unroll
    for (int k = 0; k < kLoadBatch; ++k)
      loaded[k] = values[entries[k] * slabs.columns];
  };
  forEachLoaded<T>(0, (tile.endEntry - tile.firstEntry) << slabs.shift, slabs.shift, load,
                   [&](int element, T value) { staged.elements[element] = widen(value); });

  staged.template forEachSegment<kSmallTeam>(tile, slabs, [&]<int kTeam>(Share share) {
    Candidate<Wide> best;
    int bestElement = share.first;
    share.forEach<kTeam>([&](int element) {
      if (Wide value = staged.elements[element]; beats(value, best.value)) {
        best.value = value;
        bestElement = element;
      }
    });
    if (share.first < share.end)
      best.entry = tile.firstEntry + (bestElement >> slabs.shift);
    best = reduceColumnsOfTeam<kTeam>(best, Better(), slabs);
    if (!share.leads || slabs.isPadding())
      return;
    int64_t row = tile.firstSegment + share.segment;
    if (share.segment == 0 && tile.startsWithChunk)
      slots[slabs.block() * slabs.columns + slabs.column()] = best;
    else
      problem.columns[row * slabs.columns + slabs.column()] = best.winningColumn(
          problem.pattern, problem.schedule.offset(row), problem.schedule.offset(row + 1));
  });
}

/// A warp for each cut row and column.
template <class Wide>
__global__ void searchChunks(const __grid_constant__ RowArgmax problem,
                             const Candidate<Wide> *slots) {
  int64_t warp = threadIndex() / kWarpSize;
  if (warp >= problem.cutRows.count * problem.width)
    return;
  CutRow cut = problem.cutRows.rows[warp / problem.width];
  int64_t column = warp % problem.width;
  Candidate<Wide> best;
#pragma unroll 4
  for (int64_t chunk = threadIdx.x % kWarpSize; chunk < cut.chunkCount; chunk += kWarpSize)
    best = best.orBetter(slots[(cut.firstTile + chunk) * problem.width + column]);
  best = warpReduce(best, Better());
  int64_t first = problem.schedule.offset(cut.row);
  if (threadIdx.x % kWarpSize == 0)
    problem.columns[cut.row * problem.width + column] =
        best.winningColumn(problem.pattern, first, first + cut.length);
}

} // namespace

void argmaxOfRows(Stream &stream, const RowArgmax &problem) {
  int64_t tiles = problem.schedule.tileCount;
  Slabs slabs = Slabs::of(problem.width);
  dispatch<OrderedTypes>(problem.values.dtype, [&]<class T>() {
    using Wide = Accumulator<T>;
    auto *slots = stream.scratch<Candidate<Wide>>(tiles * problem.width);
    launch(stream, searchTiles<T>, blocks(tiles * slabs.count), problem, slabs, slots);
    launch(stream, searchChunks<Wide>, threads(problem.cutRows.count * problem.width * kWarpSize),
           problem, slots);
  });
}

} // namespace sparse_mlir::kernels::cuda
