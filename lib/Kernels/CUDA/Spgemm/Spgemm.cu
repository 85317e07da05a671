// The values of a sparse product, tile by tile: from notes, or else by searching for the terms.
#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/CUDA/Core/Pack.cuh"
#include "ProductNotes.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// A product that is never fused into an FMA, so that all SpGEMM kernels round alike.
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

/// Pins an address of global memory in registers. The compiler would otherwise recompute it.
template <class T>
__device__ __forceinline__ const T *globalInRegisters(const T *address) {
  size_t global = __cvta_generic_to_global(address);
  asm("" : "+l"(global));
  return static_cast<const T *>(__cvta_global_to_generic(global));
}

template <class T, bool kIsLong>
class Replay {
public:
  __device__ Replay(const TileNotes &notes, const TileSums<T, kIsLong> &sums, const T *lhs,
                    const T *rhs, uint32_t rhsEntries)
      : notes_(notes), sums_(sums), lhs_(globalInRegisters(lhs)), rhs_(globalInRegisters(rhs)),
        lastEntry_(rhsEntries - 1) {}

  /// For `Packing::Lone`. The lanes fetch the runs of 32 steps at once, and no two terms share a
  /// slot.
  __device__ void addLoneRuns() {
    __shared__ Fetched ofWarps[kTilesPerBlock][kStageSteps];
    Fetched *fetched = ofWarps[threadIdx.x / kWarpSize];
    NotedRun run = loadLoneRun(laneNumber());
    for (uint32_t first = 0; first < notes_.steps; first += kStageSteps) {
      NoteBatch batch = loadBatch(first);
      uint32_t step = first + laneNumber();
      fetched[laneNumber()] = {widen(lhs_[run.lhsEntry]), run.rhsShift + step * kWarpSize};
      run = loadLoneRun(step + kStageSteps);
      warpSync();
      addBatch(batch, fetched);
#pragma unroll
      for (int done = kBatchSteps; done < kStageSteps; done += kBatchSteps)
        if (first + done < notes_.steps)
          addBatch(loadBatch(first + done), fetched + done);
    }
  }

  __device__ void addPackedRuns() {
    const NotedRun *runs = globalInRegisters(notes_.runs - 1);
    uint32_t runsBefore = 0;
    NoteLine next = loadLine(0);
    for (uint32_t first = 0; first < notes_.steps; first += kLineSteps) {
      NoteLine line = next;
      next = loadLine(min(first + kLineSteps, notes_.steps - kLineSteps));
      // All loads of a line come before its first sum, to be in flight together.
      NotedRun own[kLineSteps];
#pragma unroll
      for (int step = 0; step < kLineSteps; ++step) {
        LaneMask starts = warpBallot(line[step].startsRun());
        own[step] = runs[runsBefore + countLanes(starts & lanesUpToOwn())];
        runsBefore += countLanes(starts);
      }
      T factors[kLineSteps], others[kLineSteps];
#pragma unroll
      for (int step = 0; step < kLineSteps; ++step) {
        factors[step] = lhs_[own[step].lhsEntry];
        others[step] = otherAt(own[step].rhsShift + (first + step) * kWarpSize + laneNumber());
      }
#pragma unroll
      for (int step = 0; step < kLineSteps; ++step)
        sums_.addInTurns(line[step].slot(), line[step].turn(),
                         times(widen(factors[step]), widen(others[step])));
    }
  }

private:
  static constexpr uint32_t kStageSteps = kWarpSize;
  /// The loads of so many steps are in flight together. Prefetching notes in their place is slower:
  /// those of all warps overflow L2, and are read from memory twice.
  static constexpr int kBatchSteps = sizeof(T) <= 4 ? 16 : 8;

  struct alignas(std::max(alignof(Accumulator<T>), sizeof(uint64_t))) Fetched {
    Accumulator<T> factor;
    uint32_t rhsEntry;
  };
  struct NoteBatch {
    NoteLine lines[kBatchSteps / kLineSteps];
  };

  __device__ NotedRun loadLoneRun(uint32_t step) const {
    return step < notes_.steps ? loadPackOnce<1>(notes_.runs + step)[0] : NotedRun{};
  }

  /// Lanes are idle in the steps beyond the last.
  __device__ __forceinline__ NoteBatch loadBatch(uint32_t first) const {
    NoteBatch batch{};
#pragma unroll
    for (int step = 0; step < kBatchSteps; step += kLineSteps)
      if (first + step < notes_.steps)
        batch.lines[step / kLineSteps] = loadLine(first + step);
    return batch;
  }

  __device__ __forceinline__ void addBatch(const NoteBatch &batch, const Fetched *runs) const {
    Accumulator<T> factors[kBatchSteps];
    T others[kBatchSteps];
#pragma unroll
    for (int step = 0; step < kBatchSteps; ++step) {
      Fetched run = runs[step];
      factors[step] = run.factor;
      others[step] = otherAt(run.rhsEntry + laneNumber());
    }
    // Without this barrier the compiler saves registers by finishing each load before the next.
    warpSync();
#pragma unroll
    for (int step = 0; step < kBatchSteps; ++step) {
      Note note = batch.lines[step / kLineSteps][step % kLineSteps];
      sums_.addAtOnce(note.slot(), note.turn() > 0, times(factors[step], widen(others[step])));
    }
  }

  /// Notes are read once, so they bypass L1 and leave it to the values.
  __device__ NoteLine loadLine(uint32_t step) const {
    return bitCast<NoteLine>(__ldcg(reinterpret_cast<const uint2 *>(&notes_.lineOf(step))));
  }

  /// An idle lane loads some value too, so that no load waits for the notes.
  __device__ T otherAt(uint32_t rhsEntry) const { return rhs_[min(rhsEntry, lastEntry_)]; }

  const TileNotes &notes_;
  const TileSums<T, kIsLong> &sums_;
  const T *lhs_;
  const T *rhs_;
  uint32_t lastEntry_;
};

/// Enough resident blocks to hide the latency of loads, unless wide sums need the registers.
template <class T>
constexpr int kResidentBlocks = sizeof(T) <= 4   ? 8
                                : sizeof(T) <= 8 ? 4
                                                 : 2;

template <class T, bool kIsLong>
__global__ void __launch_bounds__(kTilesPerBlock *kWarpSize, kResidentBlocks<T>)
    multiplyFromNotes(const __grid_constant__ TiledProduct<int32_t> product, HeadBlocks grid,
                      ProductNotes all, ProductValues values) {
  int64_t place = grid.warpInHead();
  if (place >= all.jobs)
    return;
  auto *headers = static_cast<TileHeader *>(all.data);
  const TileNotes notes(headers, headers[place]);
  const TileSums<T, kIsLong> sums;
  Replay<T, kIsLong> replay(
      notes, sums, static_cast<const T *>(values.lhs) + grid.head() * product.lhs.nnz,
      static_cast<const T *>(values.rhs) + grid.head() * product.rhs.nnz, product.rhs.nnz);
  // A job without steps counts as lone.
  if (notes.packing() == Packing::Lone)
    replay.addLoneRuns();
  else
    replay.addPackedRuns();
  sums.store(product.tiling, grid.head(), notes.job(), values.result);
}

template <class T, bool kIsLong, class Index>
__device__ void searchAndAdd(const TiledProduct<Index> &product, int64_t head, Job job,
                             const ProductValues &values) {
  const TileSums<T, kIsLong> sums;
  const T *lhs = static_cast<const T *>(values.lhs) + head * product.lhs.nnz;
  const T *rhs = static_cast<const T *>(values.rhs) + head * product.rhs.nnz;
  product.forEachStep(job, Packing::Tight, [&](const Term<Index> &term) {
    sums.addInTurns(term.slot, term.turn,
                    term.turn > 0 ? times(widen(lhs[term.lhsEntry]), widen(rhs[term.rhsEntry]))
                                  : Accumulator<T>{});
  });
  sums.store(product.tiling, head, job, values.result);
}

/// Each warp does its own tile unless that is shared, and then all do the shared ones.
template <class T, bool kIsLong, class Index>
__global__ void multiplyBySearch(const __grid_constant__ TiledProduct<Index> product,
                                 HeadBlocks grid, const __grid_constant__ ProductValues values) {
  int64_t tile = grid.warpInHead();
  int warp = warpInBlock();
  bool exists = tile < product.tiling.count;
  bool isShared = exists && product.jobFor(tile).isShared;
#pragma unroll 1
  for (int owner = -1; owner < kTilesPerBlock; ++owner)
    if (owner < 0 ? exists && !isShared : __syncthreads_or(isShared && warp == owner))
      searchAndAdd<T, kIsLong>(product, grid.head(),
                               owner < 0 ? Job{tile, false} : Job{tile - warp + owner, true},
                               values);
}

template <class T, bool kIsLong, class Index>
void launchTiles(Stream &stream, const ProductPatterns &patterns, ProductNotes notes,
                 const ProductValues &values) {
  HeadBlocks grid(notes.data ? notes.jobs : Tiling(patterns.result.nnz).count);
  LaunchShape shape = grid.shape(values.heads, TileSums<T, kIsLong>::kSharedBytes);
  if (notes.data)
    launch(stream, multiplyFromNotes<T, kIsLong>, shape, TiledProduct<int32_t>(patterns), grid,
           notes, values);
  else
    launch(stream, multiplyBySearch<T, kIsLong, Index>, shape, TiledProduct<Index>(patterns), grid,
           values);
}

bool hasLongSums(Stream &stream, const PatternView &lhs) {
  IndexArray offsets(lhs.offsets);
  return Loops::any(stream, lhs.rowCount, [=] __device__(int64_t row) {
    return offsets[row + 1] - offsets[row] > kMostPlainFactors;
  });
}

struct Kernels final : SpgemmKernels {
  bool notesPayAtOnce() const override { return true; }

  ProductNotes takeNotes(Stream &stream, const ProductPatterns &patterns, DType /*dtype*/,
                         NotesRoom room) const override {
    if (patterns.lhs.indexType() == DType::I32)
      return takeTileNotes(stream, patterns, room);
    return {.hasLongSums = hasLongSums(stream, patterns.lhs)};
  }

  void multiply(Stream &stream, const ProductPatterns &patterns, ProductNotes notes,
                const ProductValues &values) const override {
    dispatchProduct(patterns, values, [&]<class T, class Index>() {
      if constexpr (!isInteger(kDTypeOf<T>))
        if (notes.hasLongSums)
          return launchTiles<T, true, Index>(stream, patterns, notes, values);
      launchTiles<T, false, Index>(stream, patterns, notes, values);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
