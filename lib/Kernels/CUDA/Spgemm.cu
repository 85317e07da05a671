// The values of a sparse product, tile by tile. Finding a tile's terms takes searches, so where
// there is room their outcome is noted down once, in two bytes for each term, and then only
// replayed.
#include "Loops.cuh"
#include "ProductTile.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// A term without its entries, which follow from its run.
struct Note {
  static constexpr unsigned kStartsRun = 1U << 15;

  __device__ static Note of(const Term<int32_t> &term) {
    return {static_cast<uint16_t>(term.slot | term.turn << kSlotBits |
                                  (term.startsRun ? kStartsRun : 0))};
  }
  __device__ int slot() const { return bits % kLargestTile; }
  __device__ int turn() const { return bits % kStartsRun / kLargestTile; }
  __device__ bool startsRun() const { return bits >= kStartsRun; }

  uint16_t bits;
};

/// A lane's notes for some steps in a row.
constexpr int kLineSteps = 4;
struct alignas(8) NoteLine {
  Note steps[kLineSteps];
};

struct alignas(8) NotedRun {
  uint32_t lhsEntry;
  /// A term's entry in `rhs`, less its place among the lanes of all the tile's steps.
  uint32_t rhsShift;
};

/// Notes begin with the offsets in bytes of each tile's lines and of its runs, and then of the end.
struct TileNotes {
  __device__ TileNotes(std::byte *notes, int64_t tile) {
    const auto *offsets = reinterpret_cast<const int64_t *>(notes) + 2 * tile;
    lines = reinterpret_cast<NoteLine *>(notes + offsets[0]);
    runs = reinterpret_cast<NotedRun *>(notes + offsets[1]);
    lineCount = (offsets[1] - offsets[0]) / sizeof(NoteLine);
  }

  /// A lane's lines are `kWarpSize` apart.
  NoteLine *lines;
  NotedRun *runs;
  uint32_t lineCount;
};

constexpr int64_t kSectorBytes = 32;

/// Gives `sizes` the bytes of the offsets, then those of each tile's lines and runs, and a 0.
__global__ void measureNotes(const __grid_constant__ TiledProduct<int32_t> product,
                             int64_t *sizes) {
  int64_t tile = threadIndex() / kWarpSize;
  int64_t tiles = product.tiling.count;
  if (tile >= tiles)
    return;
  int64_t steps = 0;
  int64_t runs = 0;
  product.forEachShare(tile, [&](const auto &share) {
    int terms = __shfl_sync(kFullWarp, sumSoFar(share.terms.length()), kWarpSize - 1);
    steps += ceilDiv(terms, kWarpSize);
    runs += __popc(__ballot_sync(kFullWarp, share.terms.length() > 0));
  });
  if (laneNumber() != 0)
    return;
  sizes[2 * tile + 1] = ceilDiv(steps, kLineSteps) * kWarpSize * sizeof(NoteLine);
  sizes[2 * tile + 2] = roundUp(runs * sizeof(NotedRun), kSectorBytes);
  if (tile == 0) {
    sizes[0] = roundUp((2 * tiles + 1) * sizeof(int64_t), kSectorBytes);
    sizes[2 * tiles + 1] = 0;
  }
}

__global__ void writeNotes(const __grid_constant__ TiledProduct<int32_t> product, std::byte *all) {
  int64_t tile = threadIndex() / kWarpSize;
  if (tile >= product.tiling.count)
    return;
  TileNotes notes(all, tile);
  uint32_t step = 0;
  auto append = [&](Note note) {
    notes.lines[step / kLineSteps * kWarpSize + laneNumber()].steps[step % kLineSteps] = note;
    ++step;
  };
  product.forEachStep(tile, [&](const Term<int32_t> &term) {
    unsigned starts = __ballot_sync(kFullWarp, term.startsRun);
    if (term.startsRun)
      notes.runs[__popc(starts & lanesSoFar()) - 1] = {
          static_cast<uint32_t>(term.lhsEntry), term.rhsEntry - (step * kWarpSize + laneNumber())};
    notes.runs += __popc(starts);
    append(Note::of(term));
  });
  while (step % kLineSteps != 0)
    append({0});
}

template <class T>
__global__ void __launch_bounds__(kTilesPerBlock *kWarpSize)
    multiplyFromNotes(const __grid_constant__ TiledProduct<int32_t> product, std::byte *all,
                      ProductValues values) {
  int64_t warp = threadIndex() / kWarpSize;
  if (warp >= values.heads * product.tiling.count)
    return;
  TileSums<T> sums(product.tiling, warp);
  const T *lhs = static_cast<const T *>(values.lhs) + sums.head * product.lhs.nnz;
  const T *rhs = static_cast<const T *>(values.rhs) + sums.head * product.rhs.nnz;
  const TileNotes notes(all, sums.tile);
  const NotedRun *runBefore = notes.runs - 1;
  uint32_t place = laneNumber();
  NoteLine next = notes.lines[laneNumber()];
  for (uint32_t index = laneNumber(); index < notes.lineCount; index += kWarpSize) {
    NoteLine line = next;
    if (index + kWarpSize < notes.lineCount)
      next = notes.lines[index + kWarpSize];
    // All loads of a line come before its first sum, to be in flight together.
    NotedRun runs[kLineSteps];
#pragma unroll
    for (int step = 0; step < kLineSteps; ++step) {
      unsigned starts = __ballot_sync(kFullWarp, line.steps[step].startsRun());
      runs[step] = runBefore[__popc(starts & lanesSoFar())];
      runBefore += __popc(starts);
    }
    Accumulator<T> terms[kLineSteps];
#pragma unroll
    for (int step = 0; step < kLineSteps; ++step, place += kWarpSize) {
      uint32_t rhsEntry = line.steps[step].turn() > 0 ? runs[step].rhsShift + place : 0;
      terms[step] = widen(lhs[runs[step].lhsEntry]) * widen(rhs[rhsEntry]);
    }
#pragma unroll
    for (int step = 0; step < kLineSteps; ++step)
      sums.add(line.steps[step].slot(), line.steps[step].turn(), terms[step]);
  }
  sums.store(values.result);
}

template <class T, class Index>
__global__ void multiplyBySearch(const __grid_constant__ TiledProduct<Index> product,
                                 ProductValues values) {
  int64_t warp = threadIndex() / kWarpSize;
  if (warp >= values.heads * product.tiling.count)
    return;
  TileSums<T> sums(product.tiling, warp);
  const T *lhs = static_cast<const T *>(values.lhs) + sums.head * product.lhs.nnz;
  const T *rhs = static_cast<const T *>(values.rhs) + sums.head * product.rhs.nnz;
  product.forEachStep(sums.tile, [&](const Term<Index> &term) {
    sums.add(term.slot, term.turn,
             term.turn > 0 ? widen(lhs[term.lhsEntry]) * widen(rhs[term.rhsEntry])
                           : Accumulator<T>{});
  });
  sums.store(values.result);
}

struct Kernels final : SpgemmKernels {
  bool notesPayAtOnce() const override { return true; }

  void takeNotes(Stream &stream, const ProductPatterns &patterns, DType /*dtype*/,
                 NotesRoom room) const override {
    if (patterns.lhs.indexType() != DType::I32)
      return;
    TiledProduct<int32_t> product(patterns);
    int64_t offsetCount = 2 * product.tiling.count + 1;
    auto *sums = stream.scratch<int64_t>(offsetCount + 1);
    launch(stream, measureNotes, product.tiling.warps(1), product, sums);
    Loops::scan(stream, sums, offsetCount + 1);
    if (auto *notes = static_cast<std::byte *>(room(stream.read(sums + offsetCount)))) {
      stream.copy(notes, sums + 1, offsetCount * sizeof(int64_t));
      launch(stream, writeNotes, product.tiling.warps(1), product, notes);
    }
  }

  void multiply(Stream &stream, const ProductPatterns &patterns, void *notes,
                const ProductValues &values) const override {
    LaunchShape shape = Tiling(patterns.result.nnz).warps(values.heads);
    dispatchProduct(patterns, values, [&]<class T, class Index>() {
      if (notes)
        launch(stream, multiplyFromNotes<T>, shape, TiledProduct<int32_t>(patterns),
               static_cast<std::byte *>(notes), values);
      else
        launch(stream, multiplyBySearch<T, Index>, shape, TiledProduct<Index>(patterns), values);
    });
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
