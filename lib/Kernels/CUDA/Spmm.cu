#include "sparse-mlir/Kernels/Spmm.h"

#include "SpmmPieces.cuh"
#include "Spmv.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// Finishes the rows that were cut, with `lanes` threads to an element. Without `list.pieces` it
/// looks at every tile.
template <class T>
__global__ void combineChunks(const __grid_constant__ SpmmProblem problem,
                              const __grid_constant__ ScheduleView schedule, PieceList list,
                              int lanes, ChunkResults<Accumulator<T>> chunks) {
  using A = Accumulator<T>;
  int64_t element = threadIndex() / lanes;
  int64_t position = element % chunks.width;
  int64_t tile = element / chunks.width % list.leadingCount;
  int64_t copy = element / chunks.width / list.leadingCount;
  bool isChunk = copy < problem.shape.copies;
  if (isChunk && list.pieces) {
    Piece piece = list.pieces[tile];
    isChunk = piece.kind() == Piece::Chunk;
    tile = piece.owner();
  }
  int64_t count = isChunk ? schedule.chunksFrom(tile) : 0;
  int64_t row = count > 0 ? schedule.cuts[tile].segment : 0;
  int64_t length = count > 0 ? schedule.offset(row + 1) - schedule.offset(row) : 0;

  // Loads go in batches, for the time is that of waiting for them.
  constexpr int kBatch = 64 / std::max<int>(sizeof(A), 4);
  auto combineTwo = [&](A a, A b) { return combine(problem.reduction, a, b); };
  const A identity = identityOf<A>(problem.reduction);
  A combined = identity;
  for (int64_t first = threadIdx.x % lanes; first < count; first += kBatch * lanes) {
    const A *next = chunks.of(copy, tile + first) + position;
    A batch[kBatch];
#pragma unroll
    for (int step = 0; step < kBatch; ++step, next += lanes * chunks.width)
      batch[step] = first + step * lanes < count ? *next : identity;
    if (adds(problem.reduction))
      for (A partial : batch)
        combined = Sum()(combined, partial);
    else
      for (A partial : batch)
        combined = combineTwo(combined, partial);
  }
  combined = warpReduce(combined, combineTwo, lanes);
  if (count > 0 && threadIdx.x % lanes == 0)
    problem.resultRow<T>(copy, row)[position] =
        problem.finish<T>(combined, length, position % problem.shape.features);
}

template <class T, int Width, int Packs, class Index, bool kAdds>
void launchPieces(Stream &stream, const SpmmProblem &problem, const SpmmWork &work,
                  ChunkResults<Accumulator<T>> chunks) {
  constexpr int64_t kGridSide = 65535;
  int64_t allLanes = problem.shape.width() / Width / Packs;
  // Narrow slabs pay for reading the pattern more often only if some rows are gathered very often.
  bool hasHubs = work.pieces.leadingCount > 0;
  int64_t slabs = ceilDiv(allLanes, Packs > 1 && hasHubs ? kWarpSize / 2 : kWarpSize);
  int64_t lanes = ceilDiv(allLanes, slabs);
  LaunchShape shape = blocks(ceilDiv(work.pieces.count, pieces::kThreads / lanes));
  shape.block = dim3(lanes, pieces::kThreads / lanes);
  for (int64_t copy = 0; copy < problem.shape.copies; copy += kGridSide) {
    for (int64_t slab = 0; slab < slabs; slab += kGridSide) {
      shape.grid.y = std::min(slabs - slab, kGridSide);
      shape.grid.z = std::min(problem.shape.copies - copy, kGridSide);
      launch(stream, pieces::multiply<T, Width, Packs, Index, kAdds>, shape, problem, work.pieces,
             work.schedule.cuts, {slab, copy}, static_cast<Index>(chunks.width * sizeof(T)),
             chunks);
    }
  }
}

bool isNarrow(const SpmmProblem &problem) {
  return problem.pattern.indexType() == DType::I32 && problem.shape.width() < INT_MAX / 16;
}

bool isSpmv(const SpmmProblem &problem) {
  return problem.isSumWithVector() && problem.shape.copies == 1 && isNarrow(problem);
}

template <class T>
auto pieceLauncher(const SpmmProblem &problem) {
  auto fits = [&](int width) { return isNarrow(problem) && problem.shape.features % width == 0; };
  if constexpr (kIsFloat<T>) {
    if constexpr (!kIsHalf<T>)
      if (adds(problem.reduction) && fits(2 * pieces::kLineLanes * kPackWidth<T>))
        return launchPieces<T, kPackWidth<T>, 2, int32_t, true>;
    if (adds(problem.reduction) && fits(kPackWidth<T>))
      return launchPieces<T, kPackWidth<T>, 1, int32_t, true>;
    if constexpr (kIsHalf<T>)
      if (adds(problem.reduction) && fits(4))
        return launchPieces<T, 4, 1, int32_t, true>;
    if (adds(problem.reduction) && fits(1))
      return launchPieces<T, 1, 1, int32_t, true>;
    if constexpr (std::is_same_v<T, float>)
      if (fits(4))
        return launchPieces<T, 4, 1, int32_t, false>;
  }
  return launchPieces<T, 1, 1, int64_t, false>;
}

struct Kernels final : SpmmKernels {
  SpmmNeeds needs(const SpmmProblem &problem) const override {
    if (isSpmv(problem))
      return {spmv::kTileSize, false};
    // The longest piece must not outlast the rest of the work, but each chunk costs a row of
    // memory.
    constexpr int64_t kLargestTile = 512;
    int64_t tileSize = 16;
    while (tileSize < kLargestTile && tileSize * tileSize * 256 < problem.pattern.nnz)
      tileSize *= 2;
    return {tileSize, true};
  }

  void multiply(Stream &stream, const SpmmProblem &problem, const SpmmWork &work) const override {
    dispatch(problem.values.dtype, [&]<class T>() {
      const RowShape &shape = problem.shape;
      int64_t tileCount = work.schedule.tileCount;
      PieceList list = work.pieces;
      if (isSpmv(problem))
        list.leadingCount = tileCount;
      if (problem.pattern.columnCount < work.schedule.tileSize)
        list.leadingCount = 0;
      auto chunks = ChunkResults<Accumulator<T>>::borrow(stream, shape,
                                                         list.leadingCount > 0 ? tileCount : 0);
      if (!isSpmv(problem))
        pieceLauncher<T>(problem)(stream, problem, work, chunks);
      else if constexpr (kIsFloat<T>)
        launch(stream, spmv::multiplyTiles<T>, blocks(tileCount, spmv::kThreads), problem,
               work.schedule, chunks.data);
      int lanes = shape.width() < 8 ? 4 : 1;
      launch(stream, combineChunks<T>,
             threads(shape.copies * list.leadingCount * shape.width() * lanes), problem,
             work.schedule, list, lanes, chunks);
    });
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
