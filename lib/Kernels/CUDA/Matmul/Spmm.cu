#include "sparse-mlir/Kernels/Matmul/Spmm.h"

#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Core/Summation.h"
#include "PaddedRows.h"
#include "SpmmKinds.h"
#include "SpmmPieces.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// How many threads share an element of a row that was cut.
SPARSE_INLINE int lanesToCombine(const RowShape &shape, const CutRows &list) {
  constexpr int64_t kChunksPerLane = 64;
  int lanes = shape.width() < 8 ? 4 : 1;
  while (lanes < kWarpSize && 2 * lanes * kChunksPerLane <= list.mostChunks)
    lanes *= 2;
  return lanes;
}

SPARSE_INLINE int64_t threadsToCombine(const RowShape &shape, const CutRows &list, int packWidth) {
  return roundUp(shape.copies * list.count * (shape.width() / packWidth) *
                     lanesToCombine(shape, list),
                 kWarpSize);
}

/// The whole warp calls it.
template <class T, int Width>
__device__ __forceinline__ void combinePack(const SpmmProblem &problem, const CutRows &list,
                                            int64_t number, int lanes,
                                            const ChunkResults<Accumulator<T>> &chunks) {
  using A = Accumulator<T>;
  int64_t position = takeDigit(number, problem.shape.width() / Width) * Width;
  int64_t copy = number < list.count ? 0 : number / list.count;
  auto [row, length, tile, count] =
      copy < problem.shape.copies ? list.rows[number - copy * list.count] : CutRow{};

  // The kernel is bound by latency, so loads go in batches.
  constexpr int kBatch = Width > 1 ? 8 : 64 / std::max<int>(sizeof(A), 4);
  auto combineTwo = [&](A a, A b) { return combine(problem.reduction, a, b); };
  Pack<A, Width> identity;
  for (A &lane : identity.lanes)
    lane = identityOf<A>(problem.reduction);
  Pack<A, Width> combined = identity;
  Total<A> totals[Width] = {};
  for (int64_t first = threadIdx.x % lanes; first < count; first += kBatch * lanes) {
    const A *next = chunks.of(copy, tile + first) + position;
    Pack<A, Width> batch[kBatch];
#pragma unroll
    for (int step = 0; step < kBatch; ++step, next += lanes * chunks.width)
      batch[step] = first + step * lanes < count ? loadPack<Width>(next) : identity;
#pragma unroll
    for (int k = 0; k < Width; ++k)
      if (adds(problem.reduction))
        totals[k].add(sumInRuns<A>(kBatch, [&](int64_t step) { return batch[step][k]; }));
      else
        for (const auto &partial : batch)
          combined[k] = combineTwo(combined[k], partial[k]);
  }
#pragma unroll
  for (int k = 0; k < Width; ++k)
    combined[k] =
        warpReduce(adds(problem.reduction) ? totals[k].value() : combined[k], combineTwo, lanes);
  if (count == 0 || threadIdx.x % lanes != 0)
    return;
  int64_t feature = position % problem.shape.features;
  Pack<T, Width> finished;
#pragma unroll
  for (int k = 0; k < Width; ++k)
    finished[k] = problem.finish<T>(combined[k], length, feature + k);
  storePack(problem.resultRow<T>(copy, row) + position, finished);
}

/// Finishes the rows that were cut.
template <class T, int Width>
__global__ void combineChunks(const __grid_constant__ SpmmProblem problem, CutRows list,
                              ChunkResults<Accumulator<T>> chunks) {
  if (list.unread)
    list = {list.rows, list.unread->rows, list.unread->mostChunks};
  int lanes = lanesToCombine(problem.shape, list);
  int64_t end = threadsToCombine(problem.shape, list, Width);
  for (int64_t thread = threadIndex(); thread < end; thread += int64_t{gridDim.x} * blockDim.x)
    combinePack<T, Width>(problem, list, thread >> (__ffs(lanes) - 1), lanes, chunks);
}

template <class T, int Width = kIsFloat<T> ? kPackWidth<Accumulator<T>> : 1>
void launchCombining(Stream &stream, const SpmmProblem &problem, const CutRows &cut,
                     ChunkResults<Accumulator<T>> chunks) {
  if constexpr (Width > 1)
    if (problem.shape.features % Width != 0)
      return launchCombining<T, 1>(stream, problem, cut, chunks);
  int64_t count = threadsToCombine(problem.shape, cut, Width);
  launch(stream, combineChunks<T, Width>,
         cut.unread ? residentThreads(stream, count) : threads(count), problem, cut, chunks);
}

template <class T, int Width, int Packs, class Index, bool kAdds, bool kIsPipelined = false>
void launchPieces(Stream &stream, const SpmmProblem &problem, const SpmmWork &work,
                  ChunkResults<Accumulator<T>> chunks) {
  constexpr int64_t kGridSide = 65535;
  int64_t allLanes = chunks.width / Width / Packs;
  // Narrow slabs pay for reading the pattern more often only if some rows are gathered very often.
  bool hasHubs = work.cutRows.count > 0;
  int64_t mostLanes = Packs > 1 && hasHubs ? kLineLanes : kWarpSize;
  int64_t slabs = ceilDiv(allLanes, mostLanes);
  int64_t lanes = roundUp(ceilDiv(allLanes, slabs), kIsPipelined ? kLineLanes : 1);
  LaunchShape shape = blocks(ceilDiv(work.pieces.count, pieces::kThreads / lanes));
  shape.block = dim3(lanes, pieces::kThreads / lanes);
  for (int64_t copy = 0; copy < problem.shape.copies; copy += kGridSide) {
    for (int64_t slab = 0; slab < slabs; slab += kGridSide) {
      shape.grid.y = std::min(slabs - slab, kGridSide);
      shape.grid.z = std::min(problem.shape.copies - copy, kGridSide);
      launch(stream, pieces::multiply<T, Width, Packs, Index, kAdds, kIsPipelined>, shape, problem,
             work.pieces, work.schedule.cuts, {slab, copy},
             static_cast<Index>(chunks.width * sizeof(T)), chunks);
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
auto pieceLauncher(const SpmmProblem &problem, int64_t features) {
  auto fits = [&](int width) { return isNarrow(problem) && features % width == 0; };
  if constexpr (kIsFloat<T>) {
    bool isPipelined = adds(problem.reduction) &&
                       GatherPipeline::reaches(problem.pattern.columnCount,
                                               problem.shape.heads * features * sizeof(T));
    if (isPipelined && fits(2 * kLineLanes * kPackWidth<T>))
      return launchPieces<T, kPackWidth<T>, 2, int32_t, true, true>;
    if (isPipelined && fits(kLineLanes * kPackWidth<T>))
      return launchPieces<T, kPackWidth<T>, 1, int32_t, true, true>;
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

template <class T>
void multiplyPieces(Stream &stream, SpmmProblem problem, const SpmmWork &work,
                    const RowShape &padded, ChunkResults<Accumulator<T>> chunks) {
  if (padded.features != problem.shape.features)
    problem.dense.data = padRows(stream, problem.values.dtype, problem.dense.data,
                                 problem.dense.rowCount, problem.shape.features, padded.features);
  pieceLauncher<T>(problem, padded.features)(stream, problem, work, chunks);
}

/// The shape in which the dense operand is gathered.
RowShape paddedShape(const SpmmProblem &problem) {
  RowShape shape = problem.shape;
  if (shape.copies == 1 && shape.heads == 1 && problem.dense.rowsPerMember == 0 &&
      adds(problem.reduction) && isNarrow(problem))
    shape.features = paddedFeatures(problem.values.dtype, shape.features, problem.dense.rowCount,
                                    problem.pattern.nnz);
  return shape;
}

template <class T>
void multiplyInChunks(Stream &stream, const SpmmProblem &problem, const SpmmWork &work) {
  const CutRows &cut = work.cutRows;
  RowShape padded = paddedShape(problem);
  auto chunks = ChunkResults<Accumulator<T>>::borrow(stream, padded,
                                                     cut.count > 0 ? work.schedule.tileCount : 0);
  if (isSpmv(problem))
    multiplyVector(stream, problem, work, chunks.data);
  else
    multiplyPieces<T>(stream, problem, work, padded, chunks);
  launchCombining<T>(stream, problem, cut, chunks);
}

struct Kernels final : SpmmKernels {
  SpmmNeeds needs(const SpmmProblem &problem) const override {
    SpmmNeeds needs = isSpmv(problem) ? needsOfVectorProduct(problem)
                                      : SpmmNeeds{tileSizeForPieces(problem.pattern.nnz), true};
    needs.cutRows = true;
    needs.partLength = partLengthFor(problem);
    return needs;
  }

  void multiply(Stream &stream, const SpmmProblem &problem, const SpmmWork &work) const override {
    if (partLengthFor(problem) > 0) {
      if (work.parts.parts)
        multiplyParts(stream, problem, work.parts);
      return multiplyUnlisted(stream, problem, work);
    }
    dispatch(problem.values.dtype, [&]<class T>() { multiplyInChunks<T>(stream, problem, work); });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
