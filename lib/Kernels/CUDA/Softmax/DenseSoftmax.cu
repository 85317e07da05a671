// A team of threads, part of a warp or a whole block, takes each slice along the axis.
#include "Kernels/CUDA/Core/Collective.cuh"
#include "Kernels/CUDA/Core/Hazards.h"
#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Core/Summation.h"
#include "LongSoftmax.h"
#include "SoftmaxTotals.cuh"
#include "sparse-mlir/Kernels/Softmax/DenseSoftmax.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// How many of its elements a thread keeps in registers; it reads any others again.
constexpr int kHeld = 8;

struct Teams {
  explicit Teams(AxisShape shape, bool writes = true)
      : shape(shape), slices(shape.outer * shape.inner) {
    // Neighbouring slices of an outer axis are read together by teams of one, if there are enough.
    constexpr int64_t kEnoughThreads = 1 << 16;
    constexpr int64_t kLongestShare = 512;
    int64_t size = ceilDiv(shape.size, kHeld);
    if (shape.inner > 1)
      size = std::min(size, std::max(kEnoughThreads / slices, ceilDiv(shape.size, kLongestShare)));
    else if (writes && shape.size > 2)
      size = std::max<int64_t>(size, 2); // A lone thread would write a sector in many pieces.
    sizeBits = bitsFor(size > 4 * kWarpSize ? kBlockSize : std::min<int64_t>(size, kWarpSize));
    blockCount = ceilDiv(slices, kBlockSize >> sizeBits);
  }

  /// Whether uncoalesced reads or idle multiprocessors would cost more than the extra launch of
  /// `LongSoftmax.h`.
  bool areTooSlow() const {
    constexpr int64_t kLarge = 1 << 16;
    constexpr int64_t kLongSlice = 1 << 14;
    constexpr int64_t kEnoughBlocks = 512;
    return (shape.inner > 1 && sizeBits > 2 && slices * shape.size >= kLarge) ||
           (shape.size >= kLongSlice && blockCount < kEnoughBlocks);
  }

  AxisShape shape;
  int64_t slices;
  /// A team has `1 << sizeBits` threads.
  int64_t sizeBits;
  int64_t blockCount;
};

/// A thread's view of its team's slice. A team beyond the last slice has an empty one.
struct Slice {
  __device__ Slice(const Teams &teams, int64_t block)
      : teamBits(teams.sizeBits), teamSize(1 << teamBits), member(threadIdx.x & (teamSize - 1)),
        index((block * kBlockSize + threadIdx.x) >> teams.sizeBits),
        size(index < teams.slices ? teams.shape.size : 0), stride(teams.shape.inner) {
    int64_t column = stride == 1 ? 0 : index % stride;
    start = (index - column) * size + column;
  }

  template <class T, class Combine>
  __device__ T reduce(T value, Combine combine) const {
    return teamSize > kWarpSize ? blockReduce(value, combine)
                                : warpReduce(value, combine, teamSize);
  }

  int teamBits;
  int teamSize;
  int member;
  int64_t index;
  int64_t size;
  int64_t stride;
  int64_t start;
};

/// A thread's elements of a slice of `Count` tensors.
template <class T, int Count = 1>
class Share {
public:
  using Values = std::array<Accumulator<T>, Count>;

  __device__ Share(const Slice &slice, std::array<const T *, Count> tensors)
      : tensors_(tensors), first_(slice.start + slice.member * slice.stride),
        step_(slice.teamSize * slice.stride),
        count_((slice.size - slice.member + slice.teamSize - 1) >> slice.teamBits),
        heldCount_(count_ < kHeld ? count_ : kHeld) {
#pragma unroll
    for (int k = 0; k < kHeld; ++k)
      if (k < heldCount_)
        held_[k] = load(first_ + k * step_);
  }

  /// Calls `body(element, values)`, where `element` is an offset into the tensors.
  template <class Body>
  __device__ __forceinline__ void forEach(const Body &body) const {
#pragma unroll
    for (int k = 0; k < kHeld; ++k)
      if (k < heldCount_)
        body(first_ + k * step_, held_[k]);
#pragma unroll 4
    for (int64_t k = kHeld; k < count_; ++k)
      body(first_ + k * step_, load(first_ + k * step_));
  }

  /// The sum of `termOf(values)`.
  template <class TermOf>
  __device__ __forceinline__ Accumulator<T> sum(const TermOf &termOf) const {
    Accumulator<T> sum = 0;
#pragma unroll
    for (int k = 0; k < kHeld; ++k)
      if (k < heldCount_)
        sum += termOf(held_[k]);
    if (count_ <= kHeld)
      return sum;
    Total<Accumulator<T>> total{sum};
#pragma unroll 4
    for (int64_t k = kHeld; k < count_; ++k)
      total.add(termOf(load(first_ + k * step_)));
    return total.value();
  }

private:
  __device__ Values load(int64_t element) const {
    Values values;
#pragma unroll
    for (int k = 0; k < Count; ++k)
      values[k] = widen(tensors_[k][element]);
    return values;
  }

  std::array<const T *, Count> tensors_;
  int64_t first_;
  int64_t step_;
  int64_t count_;
  int heldCount_;
  Values held_[kHeld];
};

/// A slice's maximum and sum of exponentials: for one of only -Inf, a finite number and 1.
template <class T>
struct Normalizer {
  using Real = Accumulator<T>;

  __device__ __forceinline__ Normalizer(const Slice &slice, const Share<T> &share) {
    share.forEach([&](int64_t, auto x) { maximum = Larger()(maximum, x[0]); });
    maximum = slice.reduce(maximum, Larger());
    sum = slice.reduce(share.sum([&](auto x) { return weightOf(x[0] - maximum); }), Sum());
    sum = sum == 0 ? 1 : sum;
  }

  Real maximum = std::numeric_limits<Real>::lowest();
  Real sum = 0;
};

template <class T>
__global__ void __launch_bounds__(kBlockSize)
    softmaxOfSlices(const T *x, Teams teams, bool isLog, T *result) {
  Slice slice(teams, blockIdx.x);
  Share<T> share(slice, {x});
  Normalizer<T> normalizer(slice, share);
  auto factor = isLog ? log(normalizer.sum) : 1 / normalizer.sum;
  share.forEach([&](int64_t element, auto value) {
    auto shifted = value[0] - normalizer.maximum;
    result[element] = narrow<T>(isLog ? shifted - factor : weightOf(shifted) * factor);
  });
}

template <class T>
__global__ void __launch_bounds__(kBlockSize)
    softmaxGradOfSlices(const T *out, const T *dout, Teams teams, bool isLog, T *result) {
  Slice slice(teams, blockIdx.x);
  Share<T, 2> share(slice, {out, dout});
  auto sum = share.sum([&](auto values) { return isLog ? values[1] : values[0] * values[1]; });
  sum = slice.reduce(sum, Sum());
  share.forEach([&](int64_t element, auto values) {
    auto [value, incoming] = values;
    result[element] =
        narrow<T>(isLog ? incoming - weightOf(value) * sum : value * (incoming - sum));
  });
}

/// Where the logit of the slice's label is, or -1 if there is none.
__device__ int64_t labelledElement(const Slice &slice, IndexArray labels, Check check) {
  if (slice.size == 0)
    return -1;
  int64_t label = labels[slice.index];
  if (label >= 0 && label < slice.size)
    return slice.start + label;
  if (slice.member == 0)
    report(check, slice.index, label);
  return -1;
}

__device__ unsigned lossArrivals;

template <class T>
__global__ void __launch_bounds__(kBlockSize)
    meanLoss(const T *logits, IndexArray labels, Teams teams, Check check, Accumulator<T> *partials,
             unsigned *arrivals, T *loss) {
  Accumulator<T> total = 0;
  for (int64_t block = blockIdx.x; block < teams.blockCount; block += gridDim.x) {
    Slice slice(teams, block);
    Share<T> share(slice, {logits});
    int64_t labelled = labelledElement(slice, labels, check);
    T chosen = logits[max(labelled, int64_t{0})];
    Normalizer<T> normalizer(slice, share);
    if (slice.member == 0 && labelled >= 0)
      total += normalizer.maximum - widen(chosen) + log(normalizer.sum);
  }
  total = blockReduce(total, Sum());
  if (threadIdx.x == 0)
    partials[blockIdx.x] = total;
  if (!isLastToArrive(arrivals, gridDim.x))
    return;
  total = 0;
  for (unsigned block = threadIdx.x; block < gridDim.x; block += kBlockSize)
    total += partials[block];
  total = blockReduce(total, Sum());
  if (threadIdx.x == 0)
    *loss = narrow<T>(total / teams.slices);
}

template <class T>
__global__ void __launch_bounds__(kBlockSize)
    lossGradient(const T *logits, IndexArray labels, Teams teams, Check check, const T *dloss,
                 T *result) {
  Slice slice(teams, blockIdx.x);
  Share<T> share(slice, {logits});
  auto incoming = widen(*dloss);
  int64_t labelled = labelledElement(slice, labels, check);
  Normalizer<T> normalizer(slice, share);
  auto scale = incoming / (normalizer.sum * teams.slices);
  share.forEach([&](int64_t element, auto logit) {
    auto weight =
        weightOf(logit[0] - normalizer.maximum) - (element == labelled ? normalizer.sum : 0);
    result[element] = narrow<T>(weight * scale);
  });
}

struct Kernels final : DenseSoftmaxKernels {
  void softmax(Stream &stream, Array x, AxisShape shape, bool log, Array result) const override {
    Teams teams(shape);
    if (teams.areTooSlow())
      return softmaxOfLongAxis(stream, x, shape, log, result);
    dispatch<FloatTypes>(x.dtype, [&]<class T>() {
      launch(stream, softmaxOfSlices<T>, blocks(teams.blockCount), x.as<T>(), teams, log,
             result.as<T>());
    });
  }

  void softmaxGrad(Stream &stream, Array out, Array dout, AxisShape shape, bool log,
                   Array result) const override {
    Teams teams(shape);
    if (teams.areTooSlow())
      return softmaxGradOfLongAxis(stream, out, dout, shape, log, result);
    dispatch<FloatTypes>(out.dtype, [&]<class T>() {
      launch(stream, softmaxGradOfSlices<T>, blocks(teams.blockCount), out.as<T>(), dout.as<T>(),
             teams, log, result.as<T>());
    });
  }

  void crossEntropy(Stream &stream, const CrossEntropyProblem &problem, Array loss) const override {
    constexpr int64_t kEnoughBlocks = 4096;
    Teams teams({problem.rows, problem.classes, 1}, /*writes=*/false);
    int64_t blockCount =
        std::max(std::min(teams.blockCount, kEnoughBlocks), ceilDiv(teams.blockCount, kLongestRun));
    dispatch<FloatTypes>(loss.dtype, [&]<class T>() {
      launch(stream, meanLoss<T>, blocks(blockCount), problem.logits.as<T>(),
             IndexArray(problem.labels), teams, problem.check,
             stream.scratch<Accumulator<T>>(blockCount),
             static_cast<unsigned *>(addressOfGlobal(&lossArrivals)), loss.as<T>());
    });
  }

  void crossEntropyGrad(Stream &stream, const CrossEntropyProblem &problem, Array dloss,
                        Array result) const override {
    Teams teams({problem.rows, problem.classes, 1});
    dispatch<FloatTypes>(result.dtype, [&]<class T>() {
      launch(stream, lossGradient<T>, blocks(teams.blockCount), problem.logits.as<T>(),
             IndexArray(problem.labels), teams, problem.check, dloss.as<T>(), result.as<T>());
    });
  }
};

} // namespace

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace sparse_mlir::kernels::cuda
