// A block holds the rows of a window in registers, so that they are read once and written once. A
// long row has a block of its own, which reads it a second time from the cache. The parts of a
// huge one leave their totals in slots, `[parts, width]`, and are finished by a second launch.
#include "sparse-mlir/Kernels/Softmax/RowSoftmax.h"

#include "Kernels/CUDA/Core/Loads.cuh"
#include "RowTotals.cuh"
#include "SoftmaxTotals.cuh"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// Within an ulp, for the sums of weights: they are far from overflow.
__device__ __forceinline__ float reciprocalOf(float sum) {
  asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(sum));
  return sum;
}
__device__ __forceinline__ double reciprocalOf(double sum) { return 1 / sum; }

/// From the `exp` of `x - max`, or with `isLog` that difference itself, to the result.
template <class Wide, class SumAt>
__device__ __forceinline__ void normalize(Wide (&values)[kRunLength], bool isLog, SumAt sumAt) {
  // This changes only the sum of 0 that a row of -Inf has.
  auto divisorAt = [&](int step) { return sumAt(step) + std::numeric_limits<Wide>::min(); };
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

/// Prefetches the operands of each thread's run, among `length` entries from `first` on.
template <class T, bool kIsGradient>
__device__ __forceinline__ void prefetchRuns(const RowSoftmax &problem, int64_t first,
                                             int64_t length, Slabs slabs) {
  int entry = threadIdx.x * kRunLength >> slabs.shift;
  if (entry >= length)
    return;
  int64_t element = (first + entry) * slabs.columns + slabs.column();
  prefetchToL2(static_cast<const T *>(problem.values.data) + element);
  if constexpr (kIsGradient)
    prefetchToL2(static_cast<const T *>(problem.gradient.data) + element);
}

/// A block prefetches for the block this far ahead, which starts a microsecond or two later. Data
/// that is prefetched much earlier is evicted again.
constexpr int kWindowsAhead = 256;

__device__ __forceinline__ Window loadWindow(const RowWindows &list, int64_t number) {
  return number < list.count ? loadPackReadOnly<1>(list.windows + number)[0] : Window{};
}

template <class T, bool kIsGradient>
__device__ __forceinline__ void prefetchWindow(const RowSoftmax &problem, Window later,
                                               int64_t ownNumber, Slabs slabs) {
  const RowWindows &list = problem.windows;
  prefetchRuns<T, kIsGradient>(problem, later.origin(), later.end, slabs);
  if (int entry = threadIdx.x * kRunLength; threadIdx.x % kWarpSize == 0 && entry < later.end)
    prefetchToL2(list.ends + later.alignedOrigin + entry / Window::kAlignment);
  if (int64_t number = ownNumber + 8 * kWindowsAhead; threadIdx.x == 0 && number < list.count)
    prefetchToL2(list.windows + number);
}

template <class T, bool kIsGradient, int kWidth>
__device__ __forceinline__ void runWindow(const RowSoftmax &problem, int64_t window, Slabs slabs) {
  using Wide = Accumulator<T>;
  __shared__ RunExchange<Wide, kWidth> exchange;
  __shared__ WarpEdges<Wide> ofMaxima, ofSums;
  const RowWindows &windows = problem.windows;
  Window rows = loadWindow(windows, window);
  Window later = loadWindow(windows, window + kWindowsAhead);
  WarpRange warps{(rows.first << slabs.shift) / kWarpElements,
                  ((rows.end << slabs.shift) + kWarpElements - 1) / kWarpElements};
  if (int warp = threadIdx.x / kWarpSize; warp < warps.first || warp >= warps.end)
    return;

  int64_t origin = rows.origin();
  unsigned endBits = reinterpret_cast<const uint16_t *>(
      windows.ends)[origin / kRunLength + (threadIdx.x >> slabs.shift)];
  Stripes<T, kWidth> stripes(slabs, origin, rows.first, rows.end);
  Wide values[kRunLength], totals[kRunLength] = {};
  auto totalAt = [&](int step) { return totals[step]; };
  stripes.load(problem.values, values);
  prefetchWindow<T, kIsGradient>(problem, later, window, slabs);
  if constexpr (kIsGradient) {
    Wide gradients[kRunLength];
    stripes.load(problem.gradient, gradients);
    forEachStep(
        [&](int step) { totals[step] = gradients[step] * (problem.isLog ? 1 : values[step]); });
    exchange.toRuns(totals, slabs);
    RowEnds(endBits, slabs, warps).spreadTotals(totals, Sum(), exchange, ofSums);
    exchange.toStripes(totals, slabs);
    passBack(gradients, values, problem.isLog, totalAt);
    stripes.store(problem.result, gradients);
  } else {
    exchange.toRuns(values, slabs);
    RowEnds ends(endBits, slabs, warps);
    forEachStep([&](int step) { totals[step] = values[step]; });
    ends.spreadTotals(totals, Larger(), exchange, ofMaxima);
    forEachStep([&](int step) {
      Wide shifted = values[step] - totals[step];
      totals[step] = weightOf(shifted);
      values[step] = problem.isLog ? shifted : totals[step];
    });
    ends.spreadTotals(totals, Sum(), exchange, ofSums);
    normalize(values, problem.isLog, totalAt);
    exchange.toStripes(values, slabs);
    // Reading the window again frees registers that the scans need.
    rows = *inRegisters(windows.windows + window);
    Stripes<T, kWidth>(slabs, rows.origin(), rows.first, rows.end).store(problem.result, values);
  }
}

/// Gives each thread the totals of its column in the block. The gradient's all have one maximum.
template <class Wide>
__device__ Totals<Wide> mergeInBlock(Totals<Wide> totals, Slabs slabs) {
  __shared__ Totals<Wide> ofWarps[kWindowWarps][kSmallTeam];
  int column = threadIdx.x & (slabs.width() - 1);
  totals = reduceColumnsOfTeam<kWarpSize>(totals, MergeTotals(), slabs);
  if (threadIdx.x % kWarpSize == column)
    ofWarps[threadIdx.x / kWarpSize][column] = totals;
  __syncthreads();
  totals = ofWarps[0][column];
#pragma unroll
  for (int warp = 1; warp < kWindowWarps; ++warp)
    totals = MergeTotals()(totals, ofWarps[warp][column]);
  return totals;
}

/// A block's walk along a part of a long row, a window's worth at a time.
template <class T, bool kIsGradient>
class PartWalk {
public:
  using Wide = Accumulator<T>;

  __device__ PartWalk(const RowSoftmax &problem, const LongRowPart &part, Slabs slabs)
      : problem_(problem), part_(part), slabs_(slabs), size_(kWindowElements >> slabs.shift) {}

  /// Walks backwards, so that the start of the part is still held for `write`.
  __device__ __forceinline__ Totals<Wide> findTotals() {
    auto totals = Totals<Wide>::ofNothing();
#pragma unroll 1
    for (int64_t done = (part_.length - 1) & -size_; done >= 0; done -= size_) {
      prefetch(done - kStepsAhead * size_);
      if (!load(done))
        continue;
      Totals<Wide> held = Totals<Wide>::ofNothing();
      if constexpr (kIsGradient) {
        forEachStep(
            [&](int step) { held.sum += gradients_[step] * (problem_.isLog ? 1 : values_[step]); });
      } else {
        forEachStep([&](int step) { held.max = fmax(held.max, values_[step]); });
        forEachStep([&](int step) { held.sum += weightOf(values_[step] - held.max); });
      }
      totals = MergeTotals()(totals, held);
    }
    return mergeInBlock(totals, slabs_);
  }

  __device__ __forceinline__ void write(Totals<Wide> totals, bool holdsStart) {
    auto sumAt = [&](int) { return totals.sum; };
#pragma unroll 1
    for (int64_t done = 0; done < part_.length; done += size_) {
      prefetch(done + kStepsAhead * size_);
      if (done == 0 && holdsStart ? !stripesAt(done).warpHoldsAny() : !load(done))
        return;
      if constexpr (kIsGradient) {
        passBack(gradients_, values_, problem_.isLog, sumAt);
        stripesAt(done).store(problem_.result, gradients_);
      } else {
        forEachStep([&](int step) {
          Wide shifted = values_[step] - totals.max;
          values_[step] = problem_.isLog ? shifted : weightOf(shifted);
        });
        normalize(values_, problem_.isLog, sumAt);
        stripesAt(done).store(problem_.result, values_);
      }
    }
  }

private:
  static constexpr int kStepsAhead = 3;

  __device__ Stripes<T> stripesAt(int64_t done) const {
    return {slabs_, part_.firstEntry + done, 0, static_cast<int>(min(part_.length - done, size_))};
  }

  /// Without prefetching, a block on a very long row would finish long after all the others.
  __device__ void prefetch(int64_t done) const {
    if (done >= 0)
      prefetchRuns<T, kIsGradient>(problem_, part_.firstEntry + done, part_.length - done, slabs_);
  }

  /// False if there is nothing for this warp.
  __device__ __forceinline__ bool load(int64_t done) {
    Stripes<T> stripes = stripesAt(done);
    if (!stripes.warpHoldsAny())
      return false;
    stripes.load(problem_.values, values_,
                 kIsGradient ? 0 : -std::numeric_limits<Wide>::infinity());
    if constexpr (kIsGradient)
      stripes.load(problem_.gradient, gradients_);
    return true;
  }

  const RowSoftmax &problem_;
  const LongRowPart part_;
  const Slabs slabs_;
  const int64_t size_;
  Wide values_[kRunLength], gradients_[kRunLength];
};

/// The kernels are bound by latency, so occupancy is as high as the registers allow.
template <class T>
constexpr int residentBlocks(bool isGradient, int columns) {
  if (sizeof(T) > 4)
    return 4;
  if (columns == kAnyColumns)
    return isGradient ? 5 : 7;
  return isGradient ? 6 : 8;
}

/// For each slab a block for each part of a long row, and then one for each window.
template <class T, bool kIsGradient, int kColumns>
__global__ void __launch_bounds__(kWindowThreads, residentBlocks<T>(kIsGradient, kColumns))
    runRows(const __grid_constant__ RowSoftmax problem, Slabs slabs,
            Totals<Accumulator<T>> *slots) {
  constexpr int kWidth = kColumns == 1 && sizeof(T) <= 4 ? 4 : 1;
  if constexpr (kColumns != kAnyColumns)
    slabs = Slabs::of(kColumns);
  int64_t index = slabs.block();
  if (index >= problem.windows.partCount)
    return runWindow<T, kIsGradient, kWidth>(problem, index - problem.windows.partCount, slabs);
  LongRowPart part = problem.windows.parts[index];
  PartWalk<T, kIsGradient> walk(problem, part, slabs);
  auto totals = walk.findTotals();
  if (part.partCount == 1)
    walk.write(totals, true);
  else if (threadIdx.x < slabs.width() && !slabs.isPadding())
    slots[index * slabs.columns + slabs.column()] = totals;
}

/// Each block merges a row's slots for itself, which spares a launch.
template <class T, bool kIsGradient>
__global__ void __launch_bounds__(kWindowThreads)
    finishCutRows(const __grid_constant__ RowSoftmax problem, Slabs slabs,
                  const Totals<Accumulator<T>> *slots) {
  LongRowPart part = problem.windows.parts[slabs.block()];
  if (part.partCount == 1)
    return;
  auto totals = Totals<Accumulator<T>>::ofNothing();
  slots += (slabs.block() - part.number) * slabs.columns + slabs.column();
#pragma unroll 4
  for (int k = threadIdx.x >> slabs.shift; k < part.partCount; k += kWindowThreads >> slabs.shift)
    totals = MergeTotals()(totals, slots[k * slabs.columns]);
  PartWalk<T, kIsGradient>(problem, part, slabs).write(mergeInBlock(totals, slabs), false);
}

template <class T, bool kIsGradient>
void launchRows(Stream &stream, const RowSoftmax &problem) {
  const RowWindows &windows = problem.windows;
  Slabs slabs = Slabs::of(problem.width);
  int64_t slotCount = windows.leadingCount;
  auto *slots = stream.scratch<Totals<Accumulator<T>>>(slotCount * problem.width);
  auto kernel =
      problem.width == 1 ? runRows<T, kIsGradient, 1> : runRows<T, kIsGradient, kAnyColumns>;
  if constexpr (std::is_same_v<T, float>)
    if (problem.width == kSmallTeam)
      kernel = runRows<T, kIsGradient, kSmallTeam>;
  launch(stream, kernel, blocks((windows.partCount + windows.count) * slabs.count, kWindowThreads),
         problem, slabs, slots);
  launch(stream, finishCutRows<T, kIsGradient>, blocks(slotCount * slabs.count, kWindowThreads),
         problem, slabs, slots);
}

struct Kernels final : RowSoftmaxKernels {
  int64_t tileSize(DType /*dtype*/, int64_t width) const override {
    return kWindowElements / Slabs::of(width).width();
  }

  void run(Stream &stream, const RowSoftmax &problem) const override {
    dispatch<FloatTypes>(problem.values.dtype, [&]<class T>() {
      if (problem.gradient)
        launchRows<T, true>(stream, problem);
      else
        launchRows<T, false>(stream, problem);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
