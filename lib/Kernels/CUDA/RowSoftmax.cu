// A block holds a tile in registers, so that it is read once and written once. The chunks of a long
// row leave their totals in slots, `[tiles, width]`, and are read again when those are all there.
#include "sparse-mlir/Kernels/RowSoftmax.h"

#include "RowTotals.cuh"
#include "SoftmaxTotals.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// Within an ulp, for the sums of weights: they are at least 1.
__device__ __forceinline__ float reciprocalOf(float sum) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(sum));
  return sum;
}
__device__ __forceinline__ double reciprocalOf(double sum) { return 1 / sum; }

template <class Body>
__device__ __forceinline__ void forEachStep(Body body) {
#pragma unroll
  for (int step = 0; step < kRunLength; ++step)
    body(step);
}

/// From the `exp` of `x - max`, or with `isLog` that difference itself, to the result.
template <class Wide, class SumAt>
__device__ __forceinline__ void normalize(Wide (&values)[kRunLength], bool isLog, SumAt sumAt) {
  auto divisorAt = [&](int step) { return sumAt(step) == 0 ? 1 : sumAt(step); };
  if (isLog)
    forEachStep([&](int step) { values[step] -= log(divisorAt(step)); });
  else
    forEachStep([&](int step) { values[step] *= reciprocalOf(divisorAt(step)); });
}

/// From the incoming `gradients` to the outgoing ones.
template <class Wide, class SumAt>
__device__ __forceinline__ void passBack(Wide (&gradients)[kRunLength],
                                         const Wide (&results)[kRunLength], bool isLog,
                                         SumAt sumAt) {
  if (isLog)
    forEachStep([&](int step) { gradients[step] -= weightOf(results[step]) * sumAt(step); });
  else
    forEachStep(
        [&](int step) { gradients[step] = results[step] * (gradients[step] - sumAt(step)); });
}

/// A thread's stripes of the entries from `origin` on, of which `[first, end)` are moved.
template <class T>
class Stripes {
public:
  using Wide = Accumulator<T>;

  __device__ Stripes(Slabs slabs, int64_t origin)
      : shift_(slabs.shift), isPadding_(slabs.isPadding()),
        element_(threadIdx.x / kWarpSize * kWarpElements + threadIdx.x % kWarpSize),
        start_((origin + (element_ >> shift_)) * slabs.columns + slabs.column()),
        stride_((kWarpSize >> shift_) * slabs.columns) {}

  /// `first` is within the first stripe.
  __device__ __forceinline__ void load(Array array, int first, int end,
                                       Wide (&values)[kRunLength]) const {
    const T *from = static_cast<const T *>(array.data) + start_;
    forEachStep([&](int step) {
      values[step] = holds(step, step == 0 ? first : 0, end) ? widen(from[step * stride_]) : 0;
    });
  }

  __device__ __forceinline__ void store(Array array, int first, int end,
                                        const Wide (&values)[kRunLength]) const {
    T *to = static_cast<T *>(array.data) + start_;
    if (!isPadding_)
      forEachStep([&](int step) {
        if (T value = narrow<T>(values[step]); holds(step, first, end))
          to[step * stride_] = value;
      });
  }

private:
  __device__ bool holds(int step, int first, int end) const {
    return static_cast<unsigned>(element_ - (first << shift_) + step * kWarpSize) <
           static_cast<unsigned>((end - first) << shift_);
  }

  const int shift_;
  const bool isPadding_;
  const int element_;
  const int64_t start_, stride_;
};

/// The kernels wait for memory, so as many blocks as the registers allow.
template <class T>
constexpr int residentBlocks(bool isGradient) {
  return sizeof(T) > 4 ? 2 : isGradient ? 3 : 4;
}

/// A block for each tile and slab.
template <class T, bool kIsGradient, int kColumns>
__global__ void __launch_bounds__(kBlockSize, residentBlocks<T>(kIsGradient))
    runWholeRows(const __grid_constant__ RowSoftmax problem, Slabs slabs,
                 Totals<Accumulator<T>> *slots) {
  using Wide = Accumulator<T>;
  constexpr int kRowsPerWarp = 8 * kWarpSize;
  __shared__ RunExchange<Wide> exchange;
  __shared__ WarpEdges<Wide> ofMaxima, ofSums;
  if constexpr (kColumns != kAnyColumns)
    slabs = Slabs::of(kColumns);
  const Tile tile = problem.schedule.tile(slabs.block());
  // Stripes start at whole cache lines, but a chunk's totals must come to the first threads.
  int lead = tile.startsWithChunk ? 0 : tile.firstEntry & ((kWarpSize >> slabs.shift) - 1);
  int64_t origin = tile.firstEntry - lead;
  int end = tile.endEntry - origin;
  int rows = tile.endSegment - tile.firstSegment;
  int warps = max(((end << slabs.shift) + kWarpElements - 1) / kWarpElements,
                  min(rows / kRowsPerWarp + 1, kBlockSize / kWarpSize));
  if (threadIdx.x >= warps * kWarpSize)
    return;

  Stripes<T> stripes(slabs, origin);
  Wide values[kRunLength], totals[kRunLength];
  stripes.load(problem.values, lead, end, values);
  int first = lead;
  if (tile.startsWithChunk)
    first = min(problem.schedule.offset(tile.firstSegment + 1), tile.endEntry) - origin;
  auto chunk = Totals<Wide>::ofNothing();
  if constexpr (kIsGradient) {
    Wide gradients[kRunLength];
    stripes.load(problem.gradient, lead, end, gradients);
    RowEnds ends(problem.schedule, tile, origin, slabs, warps);
    forEachStep(
        [&](int step) { totals[step] = gradients[step] * (problem.isLog ? 1 : values[step]); });
    exchange.toRuns(totals, slabs);
    ends.spreadTotals(totals, Sum(), ofSums);
    chunk.sum = totals[0];
    exchange.toStripes(totals, slabs);
    passBack(gradients, values, problem.isLog, [&](int step) { return totals[step]; });
    stripes.store(problem.result, first, end, gradients);
  } else {
    RowEnds ends(problem.schedule, tile, origin, slabs, warps);
    exchange.toRuns(values, slabs);
    forEachStep([&](int step) { totals[step] = values[step]; });
    ends.spreadTotals(totals, Larger(), ofMaxima);
    chunk.max = totals[0];
    forEachStep([&](int step) {
      Wide shifted = values[step] - totals[step];
      totals[step] = weightOf(shifted);
      values[step] = problem.isLog ? shifted : totals[step];
    });
    ends.spreadTotals(totals, Sum(), ofSums);
    chunk.sum = totals[0];
    normalize(values, problem.isLog, [&](int step) { return totals[step]; });
    exchange.toStripes(values, slabs);
    stripes.store(problem.result, first, end, values);
  }
  if (tile.startsWithChunk && threadIdx.x < slabs.width() && !slabs.isPadding())
    slots[slabs.block() * slabs.columns + slabs.column()] =
        first > 0 ? chunk : Totals<Wide>::ofNothing();
}

template <bool kIsGradient, class Wide>
__device__ Totals<Wide> mergeChunks(const Chunk &own, Slabs slabs, const Totals<Wide> *slots) {
  int64_t first = own.firstTile + (threadIdx.x >> slabs.shift);
  int64_t last = own.lastTile;
  int step = kBlockSize >> slabs.shift;
  slots += slabs.column();
  auto totals = Totals<Wide>::ofNothing();
  if constexpr (!kIsGradient) {
    for (int64_t tile = first; tile <= last; tile += step)
      totals.max = fmax(totals.max, slots[tile * slabs.columns].max);
    totals.max = reduceColumnsOfBlock(totals.max, Larger(), slabs);
  }
  for (int64_t tile = first; tile <= last; tile += step) {
    Totals<Wide> chunk = slots[tile * slabs.columns];
    totals.sum += kIsGradient ? chunk.sum : chunk.sum * exp(chunk.max - totals.max);
  }
  totals.sum = reduceColumnsOfBlock(totals.sum, Sum(), slabs);
  return totals;
}

/// Each block merges a row's slots for itself, which spares a launch. It takes several chunks, so
/// that a huge row is not merged once for each.
template <class T, bool kIsGradient, int kColumns>
__global__ void __launch_bounds__(kBlockSize, residentBlocks<T>(kIsGradient))
    runChunks(const __grid_constant__ RowSoftmax problem, Slabs slabs,
              const Totals<Accumulator<T>> *slots) {
  using Wide = Accumulator<T>;
  if constexpr (kColumns != kAnyColumns)
    slabs = Slabs::of(kColumns);
  int64_t mergedRow = -1;
  auto totals = Totals<Wide>::ofNothing();
  auto sumAt = [&](int) { return totals.sum; };
  for (int64_t index = slabs.block(); index < problem.chunks.count;
       index += gridDim.x / slabs.count) {
    Chunk chunk = problem.chunks.chunks[index];
    Stripes<T> stripes(slabs, chunk.firstEntry);
    Wide values[kRunLength], gradients[kRunLength];
    stripes.load(problem.values, 0, chunk.length, values);
    if constexpr (kIsGradient)
      stripes.load(problem.gradient, 0, chunk.length, gradients);
    if (chunk.segment != mergedRow)
      totals = mergeChunks<kIsGradient>(chunk, slabs, slots);
    mergedRow = chunk.segment;
    if constexpr (kIsGradient) {
      passBack(gradients, values, problem.isLog, sumAt);
    } else {
      forEachStep([&](int step) {
        Wide shifted = values[step] - totals.max;
        values[step] = problem.isLog ? shifted : weightOf(shifted);
      });
      normalize(values, problem.isLog, sumAt);
    }
    stripes.store(problem.result, 0, chunk.length, kIsGradient ? gradients : values);
  }
}

template <class T, bool kIsGradient>
void runRows(Stream &stream, const RowSoftmax &problem) {
  constexpr int64_t kChunkBlocks = 2048;
  int64_t tiles = problem.schedule.tileCount;
  Slabs slabs = Slabs::of(problem.width);
  auto *slots = stream.scratch<Totals<Accumulator<T>>>(tiles * problem.width);
  dispatchColumns<T>(problem.width, [&]<int kColumns>() {
    launch(stream, runWholeRows<T, kIsGradient, kColumns>, blocks(tiles * slabs.count), problem,
           slabs, slots);
    launch(stream, runChunks<T, kIsGradient, kColumns>,
           blocks(std::min(problem.chunks.count, kChunkBlocks) * slabs.count), problem, slabs,
           slots);
  });
}

struct Kernels final : RowSoftmaxKernels {
  int64_t tileSize(DType /*dtype*/, int64_t width) const override {
    // A block has room for twice this, and for the start of the first cache line.
    return (kBlockSize * kRunLength - kWarpSize) / 2 / Slabs::of(width).width();
  }

  void run(Stream &stream, const RowSoftmax &problem) const override {
    dispatch<FloatTypes>(problem.values.dtype, [&]<class T>() {
      if (problem.gradient)
        runRows<T, true>(stream, problem);
      else
        runRows<T, false>(stream, problem);
    });
  }
};

SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace
} // namespace sparse_mlir::kernels::cuda
