// Sparse times several dense columns. Each piece of a row gets a few lanes, and each lane holds
// packs of the result in registers. A piece may have any number of lanes; if they fill whole cache
// lines they share the loads of its entries.
#pragma once

#include "GatherPipeline.cuh"
#include "sparse-mlir/Kernels/Matmul/Spmm.h"

namespace sparse_mlir::kernels::cuda::pieces {

constexpr int kThreads = 256;
/// How many entries a lane takes at a time.
constexpr int kStep = 4;

/// What one lane gathers and combines: `Packs` packs within one head, in consecutive lines.
template <class T, int Width, int Packs>
struct Lane {
  using A = Accumulator<T>;
  static constexpr int kPacks = Packs;
  /// Kept as whole words, because taking one apart would wait for its load.
  struct Gathered {
    detail::Word<sizeof(T) * Width> packs[Packs];
  };

  RowReduction reduction;
  Pack<A, Width> combined[Packs];

  __device__ __forceinline__ explicit Lane(RowReduction reduction) : reduction(reduction) {
#pragma unroll
    for (int element = 0; element < Packs * Width; ++element)
      combined[element / Width][element % Width] = identityOf<A>(reduction);
  }

  /// Of the first element of the lane that has this place in a row.
  template <class Index>
  __device__ __forceinline__ static Index positionOf(Index place) {
    return (place + (place & -kLineLanes) * (Packs - 1)) * Width;
  }

  __device__ __forceinline__ static Gathered gather(const T *from) {
    Gathered gathered;
#pragma unroll
    for (int pack = 0; pack < Packs; ++pack)
      gathered.packs[pack] = __ldg(reinterpret_cast<const detail::Word<sizeof(T) * Width> *>(from) +
                                   pack * kLineLanes);
    return gathered;
  }

  __device__ __forceinline__ void add(T value, const Gathered &gathered) {
#pragma unroll
    for (int pack = 0; pack < Packs; ++pack)
#pragma unroll
      for (int k = 0; k < Width; ++k)
        combined[pack][k] =
            combine<A>(reduction, combined[pack][k],
                       widen(value) * bitCast<LoadedPack<T, Width>>(gathered.packs[pack])[k]);
  }
};

/// Takes entries `[first, end)` by aligned runs of `kStep`, all of which lie within the pattern.
/// Each run's columns are loaded while the previous run's rows are in flight.
template <bool kHasHeads, class T, class Lane>
__device__ __forceinline__ void addRuns(Lane &lane, const SpmmProblem &problem, int first, int end,
                                        int head, const T *dense, int rowBytes) {
  const auto *columns = static_cast<const int32_t *>(problem.pattern.columns.data);
  const T *values = static_cast<const T *>(problem.values.data);
  [[maybe_unused]] auto heads = static_cast<int32_t>(problem.shape.heads);
  int base = first & -kStep;
  Pack<int32_t, kStep> next = loadRun<kStep>(columns + base);
#pragma unroll 1
  for (; base < end; base += kStep) {
    auto isInside = [&](int step) {
      return static_cast<unsigned>(base - first + step) < static_cast<unsigned>(end - first);
    };
    typename Lane::Gathered gathered[kStep];
#pragma unroll
    for (int step = 0; step < kStep; ++step)
      if (isInside(step))
        gathered[step] = Lane::gather(rowAddress(dense, next[step], rowBytes));
    if (base + kStep < end)
      next = loadRun<kStep>(columns + base + kStep);
    Pack<T, kStep> factors;
    if constexpr (!kHasHeads)
      factors = loadRun<kStep>(values + base);
    else
#pragma unroll
      for (int step = 0; step < kStep; ++step)
        factors[step] = *rowAddress(values + head, base + step, heads * int32_t{sizeof(T)});
#pragma unroll
    for (int step = 0; step < kStep; ++step)
      if (isInside(step))
        lane.add(factors[step], gathered[step]);
  }
}

/// The same sums, for groups of `kLineLanes` lanes that share a piece and a head. The whole warp
/// calls it.
template <class T, class Lane>
__device__ __forceinline__ void addPipelined(Lane &lane, const SpmmProblem &problem, int first,
                                             int end, int head, const T *dense, int rowBytes) {
  using Word = GatherPipeline::Word;
  const T *values = static_cast<const T *>(problem.values.data) + head;
  GatherPipeline pipeline{problem.pattern, inRegisters(reinterpret_cast<const Word *>(dense)),
                          rowBytes / unsigned{sizeof(Word)},
                          first + static_cast<int>(threadIdx.x % kLineLanes), end - first};
  auto valueAfter = [&](int distance) {
    int stride = static_cast<int>(problem.shape.heads) * int{sizeof(T)};
    return pipeline.hasEntryAfter(distance) ? *rowAddress(values, pipeline.entry + distance, stride)
                                            : T{};
  };
  T value = valueAfter(0);
  auto addBatch = [&](const auto &forEachRow) {
    T nextValue = valueAfter(kLineLanes);
    forEachRow([&](int step, const typename Lane::Gathered &row) {
      if (T factor = shuffleWordsFrom(value, step, kLineLanes); step < pipeline.left)
        lane.add(factor, row);
    });
    value = nextValue;
  };
  auto load = [&](typename Lane::Gathered &row, const Word *from, bool isInPiece) {
    if (isInPiece)
      row = Lane::gather(reinterpret_cast<const T *>(from));
  };
  pipeline.run<typename Lane::Gathered, 4 / Lane::kPacks>(load, addBatch);
}

/// `dense` points to the lane's position. With a 64-bit `Index` the pattern may have either type.
template <class Index, class T, class Lane>
__device__ __forceinline__ void addEntries(Lane &lane, const SpmmProblem &problem, Index entry,
                                           Index end, Index head, const T *dense, Index rowBytes) {
  constexpr bool kIsNarrow = std::is_same_v<Index, int32_t>;
  dense = inRegisters(dense);
  if constexpr (kIsNarrow) {
    if (int endOfRuns = min(end, static_cast<int>(problem.pattern.nnz) & -kStep);
        entry < endOfRuns) {
      if (problem.shape.heads == 1)
        addRuns<false>(lane, problem, entry, endOfRuns, head, dense, rowBytes);
      else
        addRuns<true>(lane, problem, entry, endOfRuns, head, dense, rowBytes);
      entry = endOfRuns;
    }
  }
#pragma unroll(kIsNarrow ? 1 : kStep)
  for (; entry < end; ++entry)
    lane.add(static_cast<const T *>(problem.values.data)[entry * problem.shape.heads + head],
             lane.gather(rowAddress(
                 dense, static_cast<Index>(IndexArray{problem.pattern.columns}[entry]), rowBytes)));
}

template <class Index>
__device__ __forceinline__ Index headOf(const SpmmProblem &problem, Index position) {
  auto features = static_cast<Index>(problem.shape.features);
  return problem.shape.heads == 1 ? 0 : position / features;
}

template <class T, int Width, class Index>
__device__ __forceinline__ Pack<T, Width> finishPack(const SpmmProblem &problem,
                                                     Pack<Accumulator<T>, Width> combined,
                                                     int length, Index position, Index head) {
  Pack<T, Width> finished = narrowPack<T>(combined);
  Index feature = position - head * static_cast<Index>(problem.shape.features);
  if (problem.reduction != RowReduction::Sum || !problem.epilogue.isEmpty())
#pragma unroll
    for (int k = 0; k < Width; ++k)
      finished[k] = problem.finish<T>(combined[k], length, feature + k);
  return finished;
}

/// Where a launch starts, since a grid may be too small for all slabs or copies.
struct Origin {
  int64_t slab;
  int64_t copy;
};

/// A block is lanes by pieces, and the grid is blocks by slabs of columns by copies. It takes all
/// pieces for one slab before the next, so that the rows it gathers most often stay in L2. The
/// dense operand's rows are as wide as those of `chunks`, which may be padded.
template <class T, int Width, int Packs, class Index, bool kAdds, bool kIsPipelined>
__global__ void __launch_bounds__(kThreads, kIsPipelined && sizeof(T) == 4 ? 5 : 4)
    multiply(const __grid_constant__ SpmmProblem problem, PieceList list, const Cut *cuts,
             Origin origin, Index rowBytes, ChunkResults<Accumulator<T>> chunks) {
  using Lane = pieces::Lane<T, Width, Packs>;
  int64_t index = int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
  Index place = static_cast<Index>(origin.slab + blockIdx.y) * blockDim.x + threadIdx.x;
  Index position = Lane::positionOf(place);
  if (index >= list.count || position >= static_cast<Index>(chunks.width))
    return;
  Piece piece = list.pieces[index];
  if (piece.kind() == Piece::Unused)
    return;
  int64_t copy = origin.copy + blockIdx.z;
  int64_t row = piece.owner();
  const T *dense = static_cast<const T *>(problem.dense.data);
  if (copy != 0 || problem.dense.rowsPerMember != 0)
    dense = problem.denseFor<T>(copy, piece.kind() == Piece::Chunk ? cuts[row].segment : row);
  Index head = headOf(problem, position);
  Lane lane(kAdds ? RowReduction::Sum : problem.reduction);
  Index first = piece.firstEntry();
  // The loop leaves few registers for what must outlast it.
  auto owner = inRegisters(static_cast<Index>(row));
  int length = inRegisters(piece.kind() == Piece::Chunk ? -1 : piece.length());
  if constexpr (kIsPipelined)
    addPipelined(lane, problem, first, first + piece.length(), head, dense + position, rowBytes);
  else
    addEntries<Index>(lane, problem, first, first + piece.length(), head, dense + position,
                      rowBytes);

  row = owner;
  auto width = static_cast<Index>(problem.shape.width());
#pragma unroll
  for (int pack = 0; pack < Packs; ++pack, position += kLineLanes * Width) {
    auto combined = lane.combined[pack];
    T *result = problem.resultRow<T>(copy, row) + position;
    if (length < 0) {
      *reinterpret_cast<decltype(combined) *>(chunks.of(copy, row) + position) = combined;
    } else if (Width == 1 || width == chunks.width) {
      streamPack(result, finishPack<T>(problem, combined, length, position, head));
    } else {
#pragma unroll
      for (int k = 0; k < Width; ++k)
        if (position + k < width)
          result[k] = problem.finish<T>(combined[k], length, position + k);
    }
  }
}

} // namespace sparse_mlir::kernels::cuda::pieces
