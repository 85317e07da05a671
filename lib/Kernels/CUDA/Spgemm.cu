// The values of a sparse product, tile by tile: from notes, or else by searching for the terms.
#include "ProductNotes.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// Never fused with a sum, so that all ways to a product round alike.
template <class A>
__device__ __forceinline__ A times(A a, A b) {
  if constexpr (std::is_same_v<A, float>)
    return __fmul_rn(a, b);
  else if constexpr (std::is_same_v<A, double>)
    return __dmul_rn(a, b);
  else if constexpr (kIsComplex<A>)
    return {times(a.re, b.re) - times(a.im, b.im), times(a.re, b.im) + times(a.im, b.re)};
  else
    return a * b;
}

/// Keeps an address in registers, where the compiler would add its parts up again for each use.
template <class T>
__device__ __forceinline__ const T *pinned(const T *address) {
  size_t global = __cvta_generic_to_global(address);
  asm("" : "+l"(global));
  return static_cast<const T *>(__cvta_global_to_generic(global));
}

template <class T>
class Replay {
public:
  __device__ Replay(const TileNotes &notes, const TileSums<T> &sums, const T *lhs, const T *rhs,
                    uint32_t rhsEntries)
      : notes_(notes), sums_(sums), lhs_(pinned(lhs)), rhs_(pinned(rhs)),
        lastEntry_(rhsEntries - 1) {
    prefetchStage(0);
  }

  /// The lanes fetch the runs of a stage of steps at once, and no term has to wait its turn.
  __device__ void addLoneRuns() {
    struct alignas(std::max(alignof(Accumulator<T>), sizeof(uint64_t))) Fetched {
      Accumulator<T> factor;
      uint32_t rhsEntry;
    };
    __shared__ Fetched ofWarps[kTilesPerBlock][kStageSteps];
    Fetched *fetched = ofWarps[threadIdx.x / kWarpSize];
    for (uint32_t first = 0; first < notes_.steps; first += kStageSteps) {
      prefetchStage(first + kStageSteps);
      if (uint32_t step = first + laneNumber(); step < notes_.steps) {
        NotedRun run = notes_.runs[step];
        fetched[laneNumber()] = {widen(lhs_[run.lhsEntry]), run.rhsShift + step * kWarpSize};
      }
      __syncwarp();
#pragma unroll 1
      for (uint32_t done = 0, count = min(notes_.steps - first, kStageSteps); done < count;
           done += kLineSteps) {
        NoteLine line = loadLine(first + done);
        Accumulator<T> terms[kLineSteps];
#pragma unroll
        for (int step = 0; step < kLineSteps; ++step) {
          Fetched run = fetched[done + step];
          terms[step] = termOf(run.factor, run.rhsEntry + laneNumber());
        }
#pragma unroll
        for (int step = 0; step < kLineSteps; ++step)
          sums_.addAtOnce(line[step].slot(), line[step].turn() > 0, terms[step]);
      }
    }
  }

  __device__ void addPackedRuns() {
    const NotedRun *runs = pinned(notes_.runs - 1);
    uint32_t runsBefore = 0;
    NoteLine next = loadLine(0);
    for (uint32_t first = 0; first < notes_.steps; first += kLineSteps) {
      if (first % kStageSteps == 0)
        prefetchStage(first + kStageSteps);
      NoteLine line = next;
      next = loadLine(min(first + kLineSteps, notes_.steps - kLineSteps));
      // All loads of a line come before its first sum, to be in flight together.
      NotedRun own[kLineSteps];
#pragma unroll
      for (int step = 0; step < kLineSteps; ++step) {
        unsigned starts = __ballot_sync(kFullWarp, line[step].startsRun());
        own[step] = runs[runsBefore + __popc(starts & lanesSoFar())];
        runsBefore += __popc(starts);
      }
      Accumulator<T> terms[kLineSteps];
#pragma unroll
      for (int step = 0; step < kLineSteps; ++step)
        terms[step] = termOf(widen(lhs_[own[step].lhsEntry]),
                             own[step].rhsShift + (first + step) * kWarpSize + laneNumber());
#pragma unroll
      for (int step = 0; step < kLineSteps; ++step)
        sums_.addInTurns(line[step].slot(), line[step].turn(), terms[step]);
    }
  }

private:
  static constexpr uint32_t kStageSteps = kWarpSize;

  __device__ static void prefetch(const void *address) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
  }

  __device__ void prefetchStage(uint32_t first) const {
    if (uint32_t step = first + laneNumber(); step < notes_.steps) {
      prefetch(notes_.lines + step * (kWarpSize / kLineSteps));
      if (notes_.isLone)
        prefetch(notes_.runs + step);
    }
  }

  /// Notes are read once, and leave the first cache to the values.
  __device__ NoteLine loadLine(uint32_t step) const {
    return bitCast<NoteLine>(__ldcg(reinterpret_cast<const uint2 *>(&notes_.lineOf(step))));
  }

  /// An idle lane loads some value too, so that no load waits for the notes.
  __device__ Accumulator<T> termOf(Accumulator<T> factor, uint32_t rhsEntry) const {
    return times(factor, widen(rhs_[min(rhsEntry, lastEntry_)]));
  }

  const TileNotes &notes_;
  const TileSums<T> &sums_;
  const T *lhs_;
  const T *rhs_;
  uint32_t lastEntry_;
};

/// As many blocks at once as hide the time that loads take, unless wide sums need the registers.
template <class T>
constexpr int kResidentBlocks = sizeof(T) <= 4 ? 12 : 4;

template <class T>
__global__ void __launch_bounds__(kTilesPerBlock *kWarpSize, kResidentBlocks<T>)
    multiplyFromNotes(const __grid_constant__ TiledProduct<int32_t> product, TileHeader *headers,
                      ProductValues values) {
  int64_t warp = warpNumber();
  if (warp >= values.heads * product.tiling.count)
    return;
  int64_t head = product.tiling.headOf(warp);
  const TileSums<T> sums(warp);
  const TileNotes notes(headers, headers[warp - head * product.tiling.count]);
  Replay<T> replay(notes, sums, static_cast<const T *>(values.lhs) + head * product.lhs.nnz,
                   static_cast<const T *>(values.rhs) + head * product.rhs.nnz, product.rhs.nnz);
  if (notes.packing() == Packing::Lone)
    replay.addLoneRuns();
  else
    replay.addPackedRuns();
  sums.store(product.tiling, head, notes.tile, values.result);
}

template <class T, class Index>
__global__ void multiplyBySearch(const __grid_constant__ TiledProduct<Index> product,
                                 ProductValues values) {
  int64_t warp = warpNumber();
  if (warp >= values.heads * product.tiling.count)
    return;
  int64_t head = product.tiling.headOf(warp);
  int64_t tile = warp - head * product.tiling.count;
  const TileSums<T> sums(warp);
  const T *lhs = static_cast<const T *>(values.lhs) + head * product.lhs.nnz;
  const T *rhs = static_cast<const T *>(values.rhs) + head * product.rhs.nnz;
  product.forEachStep(tile, Packing::Tight, [&](const Term<Index> &term) {
    sums.addInTurns(term.slot, term.turn,
                    term.turn > 0 ? times(widen(lhs[term.lhsEntry]), widen(rhs[term.rhsEntry]))
                                  : Accumulator<T>{});
  });
  sums.store(product.tiling, head, tile, values.result);
}

struct Kernels final : SpgemmKernels {
  bool notesPayAtOnce() const override { return true; }

  void takeNotes(Stream &stream, const ProductPatterns &patterns, DType /*dtype*/,
                 NotesRoom room) const override {
    if (patterns.lhs.indexType() == DType::I32)
      takeTileNotes(stream, patterns, room);
  }

  void multiply(Stream &stream, const ProductPatterns &patterns, void *notes,
                const ProductValues &values) const override {
    LaunchShape shape = Tiling(patterns.result.nnz).warps(values.heads);
    dispatchProduct(patterns, values, [&]<class T, class Index>() {
      if (notes)
        launch(stream, multiplyFromNotes<T>, shape, TiledProduct<int32_t>(patterns),
               static_cast<TileHeader *>(notes), values);
      else
        launch(stream, multiplyBySearch<T, Index>, shape, TiledProduct<Index>(patterns), values);
    });
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
