// Each piece of a row gets a few lanes, and each lane holds a pack of the result in registers.
// Lanes never exchange data, so there may be any number of them to a piece.
#include "sparse-mlir/Kernels/Spmm.h"

#include "Spmv.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// How many gathers a lane has in flight.
constexpr int kStep = 4;
constexpr int kPieceThreads = 256;

/// The grid takes all pieces for one slab of columns before the next, so that the rows it gathers
/// most often stay in L2.
struct Slabs {
  unsigned count;
  unsigned blocksEach;
};

template <class T, class Index>
struct Entries {
  Index columns[kStep];
  T values[kStep];
};

/// The entries from `first` on, which is a multiple of `kStep` below nnz.
template <class T, class Index>
__device__ __forceinline__ Entries<T, Index> loadEntries(const SpmmProblem &problem, Index first,
                                                         int64_t head) {
  const T *values = static_cast<const T *>(problem.values.data);
  auto nnz = static_cast<Index>(problem.pattern.nnz);
  Entries<T, Index> entries;
  if constexpr (std::is_same_v<Index, int32_t>) {
    if (problem.shape.heads == 1 && first + kStep <= nnz) {
      constexpr int kValuePack = std::min(kStep, kPackWidth<T>);
      const auto *columns = static_cast<const int32_t *>(problem.pattern.columns.data);
#pragma unroll
      for (int step = 0; step < kStep; step += 4)
        memcpy(entries.columns + step, loadPack<4>(columns + first + step).lanes, 16);
#pragma unroll
      for (int step = 0; step < kStep; step += kValuePack)
        memcpy(entries.values + step, loadPack<kValuePack>(values + first + step).lanes,
               kValuePack * sizeof(T));
      return entries;
    }
  }
#pragma unroll
  for (int step = 0; step < kStep; ++step) {
    Index entry = min(first + step, nnz - 1);
    entries.columns[step] = static_cast<Index>(IndexArray{problem.pattern.columns}[entry]);
    entries.values[step] = values[entry * problem.shape.heads + head];
  }
  return entries;
}

/// Combines the products of entries `[first, end)`, in order, with the packs at `dense`.
template <class T, int Width, class Index>
__device__ __forceinline__ Pack<Accumulator<T>, Width>
combineProducts(const SpmmProblem &problem, RowReduction reduction, Index first, Index end,
                int64_t head, const T *dense) {
  using A = Accumulator<T>;
  Pack<A, Width> combined;
#pragma unroll
  for (int lane = 0; lane < Width; ++lane)
    combined[lane] = identityOf<A>(reduction);
  if (first == end)
    return combined;

  auto width = static_cast<Index>(problem.shape.width());
  Index base = first & -kStep;
  Entries<T, Index> next = loadEntries<T>(problem, base, head);
  for (; base < end; base += kStep) {
    Entries<T, Index> entries = next;
    auto isInside = [&](int step) { return base + step >= first && base + step < end; };
    Pack<T, Width> gathered[kStep];
#pragma unroll
    for (int step = 0; step < kStep; ++step)
      if (isInside(step))
        gathered[step] = loadPack<Width>(dense + int64_t{entries.columns[step]} * width);
    if (base + kStep < end)
      next = loadEntries<T, Index>(problem, base + kStep, head);
#pragma unroll
    for (int step = 0; step < kStep; ++step)
      if (isInside(step))
#pragma unroll
        for (int lane = 0; lane < Width; ++lane)
          combined[lane] = combine<A>(reduction, combined[lane],
                                      widen(entries.values[step]) * widen(gathered[step][lane]));
  }
  return combined;
}

/// A block is lanes by pieces. With a 64-bit `Index` the pattern may have either index type.
template <class T, int Width, class Index, bool kAdds>
__global__ void __launch_bounds__(kPieceThreads)
    multiplyPieces(const __grid_constant__ SpmmProblem problem, PieceList list, const Cut *cuts,
                   Slabs slabs, ChunkResults<Accumulator<T>> chunks) {
  unsigned pass = blockIdx.x / slabs.blocksEach;
  int64_t index = int64_t{blockIdx.x % slabs.blocksEach} * blockDim.y + threadIdx.y;
  int64_t copy = pass / slabs.count;
  Index position = (static_cast<Index>(pass % slabs.count) * blockDim.x + threadIdx.x) * Width;
  if (index >= list.count || position >= problem.shape.width())
    return;
  Piece piece = loadPack<1>(list.pieces + index)[0];
  if (piece.kind == Piece::Unused)
    return;
  int64_t row = piece.owner;
  if (piece.kind == Piece::Chunk && problem.dense.rowsPerMember != 0)
    row = cuts[piece.owner].segment;
  auto features = static_cast<Index>(problem.shape.features);
  Index head = problem.shape.heads == 1 ? 0 : position / features;

  auto combined = combineProducts<T, Width, Index>(
      problem, kAdds ? RowReduction::Sum : problem.reduction, piece.firstEntry,
      piece.firstEntry + piece.length, head, problem.denseFor<T>(copy, row) + position);

  if (piece.kind == Piece::Chunk) {
    *reinterpret_cast<decltype(combined) *>(chunks.of(copy, piece.owner) + position) = combined;
    return;
  }
  Pack<T, Width> finished;
#pragma unroll
  for (int lane = 0; lane < Width; ++lane)
    finished[lane] =
        problem.finish<T>(combined[lane], piece.length, position - head * features + lane);
  streamPack(problem.resultRow<T>(copy, row) + position, finished);
}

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
    isChunk = piece.kind == Piece::Chunk;
    tile = piece.owner;
  }
  int64_t count = isChunk ? schedule.chunksFrom(tile) : 0;

  auto combineTwo = [&](A a, A b) { return combine(problem.reduction, a, b); };
  A combined = identityOf<A>(problem.reduction);
#pragma unroll 8
  for (int64_t chunk = threadIdx.x % lanes; chunk < count; chunk += lanes)
    combined = combineTwo(combined, chunks.of(copy, tile + chunk)[position]);
  combined = warpReduce(combined, combineTwo, lanes);
  if (count == 0 || threadIdx.x % lanes != 0)
    return;
  int64_t row = schedule.cuts[tile].segment;
  problem.resultRow<T>(copy, row)[position] = problem.finish<T>(
      combined, schedule.offset(row + 1) - schedule.offset(row), position % problem.shape.features);
}

template <class T, int Width, class Index, bool kAdds>
void launchPieces(Stream &stream, const SpmmProblem &problem, const SpmmWork &work,
                  ChunkResults<Accumulator<T>> chunks) {
  constexpr int kSlabLanes = 16;
  int64_t packs = problem.shape.width() / Width;
  int64_t slabs = ceilDiv(packs, packs % kSlabLanes == 0 ? kSlabLanes : kWarpSize);
  int64_t lanes = ceilDiv(packs, slabs);
  int64_t piecesPerBlock = kPieceThreads / lanes;
  int64_t blocksEach = ceilDiv(work.pieces.count, piecesPerBlock);
  LaunchShape shape = blocks(problem.shape.copies * slabs * blocksEach);
  shape.block = dim3(lanes, piecesPerBlock);
  launch(stream, multiplyPieces<T, Width, Index, kAdds>, shape, problem, work.pieces,
         work.schedule.cuts, {static_cast<unsigned>(slabs), static_cast<unsigned>(blocksEach)},
         chunks);
}

bool isNarrow(const SpmmProblem &problem) {
  return problem.pattern.indexType() == DType::I32 && problem.shape.width() < INT_MAX / 2;
}

bool isSpmv(const SpmmProblem &problem) {
  return problem.shape.copies * problem.shape.width() == 1 && problem.dense.rowsPerMember == 0 &&
         isFloat(problem.values.dtype) && adds(problem.reduction) && isNarrow(problem);
}

template <class T>
auto pieceLauncher(const SpmmProblem &problem) {
  auto fits = [&](int width) { return isNarrow(problem) && problem.shape.features % width == 0; };
  if constexpr (kIsFloat<T>) {
    if (adds(problem.reduction) && fits(kPackWidth<T>))
      return launchPieces<T, kPackWidth<T>, int32_t, true>;
    if constexpr (kIsHalf<T>)
      if (adds(problem.reduction) && fits(4))
        return launchPieces<T, 4, int32_t, true>;
    if (adds(problem.reduction) && fits(1))
      return launchPieces<T, 1, int32_t, true>;
    if constexpr (std::is_same_v<T, float>)
      if (fits(4))
        return launchPieces<T, 4, int32_t, false>;
  }
  return launchPieces<T, 1, int64_t, false>;
}

struct Kernels final : SpmmKernels {
  SpmmNeeds needs(const SpmmProblem &problem) const override {
    if (isSpmv(problem))
      return {spmv::kTileSize, false};
    // The longest piece must not outlast the rest of the work, but each chunk costs a row of
    // memory.
    constexpr int64_t kLargestTile = 256;
    int64_t tileSize = 16;
    while (tileSize < kLargestTile && tileSize * tileSize * 512 < problem.pattern.nnz)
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
      int lanes = shape.width() < 8 ? 8 : 1;
      launch(stream, combineChunks<T>,
             threads(shape.copies * list.leadingCount * shape.width() * lanes), problem,
             work.schedule, list, lanes, chunks);
    });
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
