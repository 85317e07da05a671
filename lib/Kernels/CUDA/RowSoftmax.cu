// A row is held in the registers of a few lanes, a warp or a block, so it is read once and written
// once. The chunks of a longer row leave their totals in slots, `[tiles, width]`, and are read
// again when those are all there.
#include "sparse-mlir/Kernels/RowSoftmax.h"

#include "IndexBatch.cuh"
#include "Slabs.cuh"
#include "sparse-mlir/Support/Dispatch.h"

#include <numbers>

namespace sparse_mlir::kernels::cuda {
namespace {

/// What a row, or a chunk of it, comes to. The gradient has only a sum.
template <class Wide>
struct Totals {
  /// A finite floor under the maximum spares a row of only -Inf the difference of two infinities.
  Wide max = std::numeric_limits<Wide>::lowest();
  Wide sum = 0;
};

/// Passes over a NaN, which reaches the row through its sum.
struct Larger {
  template <class Wide>
  __device__ Wide operator()(Wide a, Wide b) const {
    return fmax(a, b);
  }
};

/// The error of the hardware's `exp` grows with `x - max` no faster than that of the difference.
__device__ __forceinline__ float weightOf(float shifted) {
  float weight;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(weight) : "f"(shifted * std::numbers::log2e_v<float>));
  return weight;
}
__device__ __forceinline__ double weightOf(double shifted) { return exp(shifted); }

/// From the `exp` of `x - max`, or with `isLog` that difference itself, to the result.
template <class Wide>
struct Normalizer {
  Wide scale = 1, offset = 0;

  __device__ Normalizer(Wide sum, bool isLog) {
    if (sum == 0)
      return;
    if (isLog)
      offset = -log(sum);
    else
      scale = 1 / sum;
  }
  __device__ Wide operator()(Wide value) const { return fma(value, scale, offset); }
};

/// The most elements of a row that a thread holds.
constexpr int kMaxSteps = 2 * kTileElements / kBlockSize;

/// One thread's elements of a row that `kTeam` threads share. They make all calls together, as do
/// the teams of one warp.
template <class T, bool kIsGradient, int kTeam>
class HeldRow {
public:
  using Wide = Accumulator<T>;

  __device__ __forceinline__ HeldRow(const RowSoftmax &problem, Slabs slabs, int64_t firstEntry,
                                     int entries)
      : problem_(problem), slabs_(slabs), stride_((kTeam >> slabs.shift) * slabs.columns) {
    int lane = threadIdx.x % kTeam;
    start_ = (firstEntry + (lane >> slabs.shift)) * slabs.columns + slabs.column();
    remaining_ = (entries << slabs.shift) - lane;
    longest_ = entries << slabs.shift;
    if constexpr (kTeam < kWarpSize)
      longest_ = __reduce_max_sync(kFullWarp, longest_);
    constexpr Wide kAbsent = kIsGradient ? 0 : -std::numeric_limits<Wide>::infinity();
    forEachStep([&](int step) {
      values_[step] = holds(step) ? widen(at(problem.values, step)) : kAbsent;
      if constexpr (kIsGradient)
        gradients_[step] = holds(step) ? widen(at(problem.gradient, step)) : kAbsent;
    });
  }

  /// Also does what `weigh` does.
  __device__ __forceinline__ Totals<Wide> findTotals() {
    Totals<Wide> totals;
    if constexpr (!kIsGradient) {
      forEachStep([&](int step) { totals.max = fmax(totals.max, values_[step]); });
      totals.max = reduce(totals.max, Larger());
    }
    totals.sum = reduce(weigh(totals.max), Sum());
    return totals;
  }

  /// Prepares `write`, and returns this thread's part of the sum.
  __device__ __forceinline__ Wide weigh(Wide max) {
    Wide sum = 0;
    forEachStep([&](int step) {
      Wide value = values_[step];
      if constexpr (kIsGradient) {
        sum += gradients_[step] * (problem_.isLog ? 1 : value);
      } else {
        Wide weight = weightOf(value - max);
        values_[step] = problem_.isLog ? value - max : weight;
        sum += weight;
      }
    });
    return sum;
  }

  __device__ __forceinline__ void write(Wide sum) {
    if (slabs_.isPadding())
      return;
    auto writeEach = [&](auto resultOf) {
      forEachStep([&](int step) {
        if (T result = narrow<T>(resultOf(step)); holds(step))
          at(problem_.result, step) = result;
      });
    };
    if constexpr (!kIsGradient) {
      Normalizer<Wide> normalize(sum, problem_.isLog);
      writeEach([&](int step) { return normalize(values_[step]); });
    } else if (problem_.isLog) {
      writeEach([&](int step) { return gradients_[step] - weightOf(values_[step]) * sum; });
    } else {
      writeEach([&](int step) { return values_[step] * (gradients_[step] - sum); });
    }
  }

private:
  template <class Body>
  __device__ __forceinline__ void forEachStep(Body body) const {
    constexpr int kStepsPerBranch = 4;
#pragma unroll
    for (int step = 0; step < kMaxSteps; ++step) {
      if (step > 0 && step % kStepsPerBranch == 0 && step * kTeam >= longest_)
        break;
      body(step);
    }
  }

  template <class Combine>
  __device__ __forceinline__ Wide reduce(Wide value, Combine combine) const {
    if constexpr (kTeam == kBlockSize)
      return reduceColumnsOfBlock(value, combine, slabs_);
    else
      return reduceColumnsOfTeam<kTeam>(value, combine, slabs_);
  }

  __device__ bool holds(int step) const { return step * kTeam < remaining_; }
  __device__ T &at(Array array, int step) const {
    return (static_cast<T *>(array.data) + start_)[step * stride_];
  }

  const RowSoftmax &problem_;
  const Slabs slabs_;
  const int64_t stride_;
  int64_t start_;
  int remaining_, longest_;
  Wide values_[kMaxSteps], gradients_[kMaxSteps];
};

/// Entries of a tile, counted from its first.
struct Run {
  uint16_t first, count;
  bool isChunk;
};

/// The rows that are too long for teams of `kTeam`. Lives in shared memory.
template <int kTeam>
struct LongRows {
  Run runs[kBlockSize / kTeam];
  int count;

  __device__ static bool holds(Run run, Slabs slabs) {
    return run.count << slabs.shift > kMaxSteps * kTeam;
  }
  __device__ void add(Run run) { runs[atomicAdd(&count, 1)] = run; }
};

/// Starts all of a tile on its way, as its rows are read in several turns.
template <class T>
__device__ void prefetchTile(Array array, const Tile &tile, Slabs slabs) {
  constexpr int kLineElements = 128 / sizeof(T);
  int64_t element = tile.firstEntry * slabs.columns + threadIdx.x * kLineElements;
  if (slabs.count == 1 && element < tile.endEntry * slabs.columns)
    asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const T *>(array.data) + element));
}

/// The blocks to fit on a multiprocessor. The kernels wait for memory, so as many as the registers
/// allow; only `f32` has known columns.
constexpr int residentBlocks(int columns, bool isGradient) {
  if (columns == kAnyColumns)
    return 3;
  return isGradient ? 5 : 6;
}

/// A block for each tile and slab.
template <class T, bool kIsGradient, int kColumns>
__global__ void __launch_bounds__(kBlockSize, residentBlocks(kColumns, kIsGradient))
    runWholeRows(const __grid_constant__ RowSoftmax problem, Slabs slabs,
                 Totals<Accumulator<T>> *slots) {
  constexpr int kTeam = kColumns == 1 ? kSmallTeam : 2 * kSmallTeam;
  if constexpr (kColumns != kAnyColumns)
    slabs = Slabs::of(kColumns);
  __shared__ LongRows<kTeam> forWarps;
  __shared__ LongRows<kWarpSize> forBlock;
  if (threadIdx.x == 0)
    forWarps.count = forBlock.count = 0;
  __syncthreads();
  Tile tile = problem.schedule.tile(slabs.block());
  prefetchTile<T>(problem.values, tile, slabs);
  if constexpr (kIsGradient)
    prefetchTile<T>(problem.gradient, tile, slabs);

  auto finish = [&]<int kThreads>(Run run) {
    HeldRow<T, kIsGradient, kThreads> row(problem, slabs, tile.firstEntry + run.first, run.count);
    auto totals = row.findTotals();
    if (!run.isChunk)
      row.write(totals.sum);
    else if (threadIdx.x % kThreads < slabs.width() && !slabs.isPadding())
      slots[slabs.block() * slabs.columns + slabs.column()] = totals;
  };

  int rows = tile.endSegment - tile.firstSegment;
  int lane = threadIdx.x % kWarpSize;
  for (int base = (threadIdx.x - lane) / kTeam; base < rows; base += kBlockSize / kTeam) {
    int row = base + lane / kTeam;
    int64_t bounds[] = {tile.firstSegment + std::min(row, rows),
                        tile.firstSegment + std::min(row + 1, rows)};
    lookUp(problem.schedule.offsets, bounds);
    int first = std::clamp(bounds[0], tile.firstEntry, tile.endEntry) - tile.firstEntry;
    int end = std::min(bounds[1], tile.endEntry) - tile.firstEntry;
    Run run{static_cast<uint16_t>(first), static_cast<uint16_t>(end - first),
            row == 0 && tile.startsWithChunk};
    if (forWarps.holds(run, slabs)) {
      if (lane % kTeam == 0 && forBlock.holds(run, slabs))
        forBlock.add(run);
      else if (lane % kTeam == 0)
        forWarps.add(run);
      run = {};
    }
    finish.template operator()<kTeam>(run);
  }
  __syncthreads();
  for (int index = threadIdx.x / kWarpSize; index < forWarps.count; index += kBlockSize / kWarpSize)
    finish.template operator()<kWarpSize>(forWarps.runs[index]);
  for (int index = 0; index < forBlock.count; ++index)
    finish.template operator()<kBlockSize>(forBlock.runs[index]);
}

template <bool kIsGradient, class Wide>
__device__ Totals<Wide> mergeChunks(const ScheduleView &schedule, int64_t row, Slabs slabs,
                                    const Totals<Wide> *slots) {
  int64_t first = schedule.firstTileOf(row) + (threadIdx.x >> slabs.shift);
  int64_t last = schedule.lastTileOf(row);
  int step = kBlockSize >> slabs.shift;
  slots += slabs.column();
  Totals<Wide> totals;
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

/// Each block merges a row's slots for itself, which spares a launch. It takes several tiles, so
/// that a huge row is not merged once for each of its chunks.
template <class T, bool kIsGradient, int kColumns>
__global__ void __launch_bounds__(kBlockSize, residentBlocks(kColumns, kIsGradient) - 1)
    runChunks(const __grid_constant__ RowSoftmax problem, Slabs slabs,
              const Totals<Accumulator<T>> *slots) {
  using Wide = Accumulator<T>;
  if constexpr (kColumns != kAnyColumns)
    slabs = Slabs::of(kColumns);
  const ScheduleView &schedule = problem.schedule;
  int64_t mergedRow = -1;
  Totals<Wide> totals;
  for (int64_t index = slabs.block(); index < schedule.tileCount;
       index += gridDim.x / slabs.count) {
    Tile tile = schedule.tile(index);
    if (!tile.startsWithChunk)
      continue;
    int entries = std::min(schedule.offset(tile.firstSegment + 1), tile.endEntry) - tile.firstEntry;
    HeldRow<T, kIsGradient, kBlockSize> chunk(problem, slabs, tile.firstEntry, entries);
    if (tile.firstSegment != mergedRow)
      totals = mergeChunks<kIsGradient>(schedule, tile.firstSegment, slabs, slots);
    mergedRow = tile.firstSegment;
    chunk.weigh(totals.max);
    chunk.write(totals.sum);
  }
}

template <class T, bool kIsGradient>
void runRows(Stream &stream, const RowSoftmax &problem) {
  constexpr int64_t kChunkBlocks = 4096;
  int64_t tiles = problem.schedule.tileCount;
  Slabs slabs = Slabs::of(problem.width);
  auto *slots = stream.scratch<Totals<Accumulator<T>>>(tiles * problem.width);
  dispatchColumns<T>(problem.width, [&]<int kColumns>() {
    launch(stream, runWholeRows<T, kIsGradient, kColumns>, blocks(tiles * slabs.count), problem,
           slabs, slots);
    if (problem.mayHaveChunks)
      launch(stream, runChunks<T, kIsGradient, kColumns>,
             blocks(std::min(tiles, kChunkBlocks) * slabs.count), problem, slabs, slots);
  });
}

struct Kernels final : RowSoftmaxKernels {
  int64_t tileSize(DType /*dtype*/, int64_t width) const override {
    return kTileElements / Slabs::of(width).width();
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
