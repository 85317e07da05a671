#include "Kernels/Common/Core/Summation.h"
#include "Reduce.cuh"
#include "sparse-mlir/Kernels/Elementwise/Coalesce.h"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

template <class T>
struct Elements {
  using Value = Accumulator<T>;
  static constexpr int kUnroll = 4;

  const T *data;

  template <int Width>
  __device__ __forceinline__ Pack<Value, Width> at(int64_t first, int64_t) const {
    return widenPack(loadPack<Width>(data + first));
  }
};

template <class T>
struct Candidate {
  T value;
  int64_t position;
};

template <class T>
struct Candidates {
  using Value = Candidate<Accumulator<T>>;
  static constexpr int kUnroll = 4;

  const T *data;

  template <int Width>
  __device__ __forceinline__ Pack<Value, 1> at(int64_t first, int64_t row) const {
    return {{{widen(data[first]), row}}};
  }
};

struct FirstBest {
  template <class Value>
  __device__ static Value identity() {
    return {Max::identity<decltype(Value::value)>(), INT64_MAX};
  }
  template <class T>
  __device__ Candidate<T> operator()(Candidate<T> a, Candidate<T> b) const {
    return beats(b.value, a.value) || (b.position < a.position && !beats(a.value, b.value)) ? b : a;
  }
};

/// A `float` and its 32-bit position as one number, of which the largest wins.
template <class T>
struct RankedFloats {
  using Value = uint64_t;
  static constexpr int kUnroll = 4;

  const T *data;
  int64_t packsLieAlongAxis;

  template <int Width>
  __device__ __forceinline__ Pack<Value, Width> at(int64_t first, int64_t row) const {
    constexpr uint32_t kSign = 1U << 31;
    Pack<float, Width> values = widenPack(loadPack<Width>(data + first));
    Pack<Value, Width> ranks;
#pragma unroll
    for (int lane = 0; lane < Width; ++lane) {
      // The sum turns -0 into 0.
      uint32_t bits = isnan(values[lane]) ? ~kSign : __float_as_uint(values[lane] + 0.0F);
      uint32_t position = packsLieAlongAxis ? row * Width + lane : row;
      ranks[lane] = Value{bits >= kSign ? ~bits : bits | kSign} << 32 | ~position;
    }
    return ranks;
  }
};

struct PositionSink {
  int64_t *positions;

  template <class T>
  __device__ void operator()(int64_t index, Candidate<T> best) const {
    positions[index] = best.position;
  }
  __device__ void operator()(int64_t index, uint64_t rank) const {
    positions[index] = ~static_cast<uint32_t>(rank);
  }
};

struct Kernels final : ReduceKernels {
  void reduce(Stream &stream, Reduction reduction, const TensorView &input,
              const TensorView &output) const override {
    cuda::reduce(stream, reduction, input, output);
  }

  void argmax(Stream &stream, Array input, AxisShape shape, int64_t *positions) const override {
    dispatch<OrderedTypes>(input.dtype, [&]<class T>() {
      if constexpr (std::is_same_v<Accumulator<T>, float>)
        if (shape.size <= UINT32_MAX)
          return reduceAxis<kIsHalf<T> ? 1 : kPackWidth<T>, Max>(
              stream, RankedFloats<T>{input.as<T>(), shape.inner == 1}, shape,
              PositionSink{positions});
      reduceAxis<1, FirstBest>(stream, Candidates<T>{input.as<T>()}, shape,
                               PositionSink{positions});
    });
  }
};

} // namespace

AxisSchedule::AxisSchedule(AxisShape elements, int packWidth)
    : shape(elements), combinesLanes(elements.inner == 1) {
  // A thread takes at least so many rows, in its block and in a split axis; and of the splits'
  // results at most so many.
  constexpr int64_t kLeastRows = 4;
  constexpr int64_t kLeastSplitRows = 8;
  constexpr int64_t kMostPartials = 32;

  (combinesLanes ? shape.size : shape.inner) /= packWidth;
  uint64_t roomForRows = kThreads / std::min<int64_t>(shape.inner, kWarpSize);
  height = std::min(std::bit_floor(roomForRows),
                    std::bit_ceil<uint64_t>(ceilDiv(shape.size, kLeastRows)));
  tilesAcross = ceilDiv(shape.inner, kThreads / height);
  width = ceilDiv(shape.inner, tilesAcross);
  depth = std::min<int64_t>(kThreads / (width * height), shape.outer);

  splits = std::min(
      {kEnoughBlocks / tiles(), shape.size / (height * kLeastSplitRows), height * kMostPartials});
  splits = std::max(splits, ceilDiv(shape.size, height * kLongestRun));
  rowsInSplit = roundUp(ceilDiv(shape.size, splits), height);
  splits = ceilDiv(shape.size, rowsInSplit);
}

FirstPass::FirstPass(Stream &stream, const Shape &from, const TensorView &output)
    : result(output), output_(output) {
  CoalescedShape coalesced({from, {}, {&output, 1}});
  std::array<int64_t, Shape::kCapacity> strides{};
  int64_t kept = coalesced.stridesOf(output.shape, strides.data());
  Shape sizes;
  output_.shape = {};
  int longest = -1;
  for (int dimension = 0; dimension < coalesced.rank(); ++dimension) {
    sizes.append(coalesced[dimension]);
    output_.shape.append(strides[dimension] == 0 ? 1 : sizes.back());
    if (strides[dimension] == 0 && (longest < 0 || sizes.back() > sizes[longest]))
      longest = dimension;
  }
  shape = longest < 0 ? AxisShape{1, 1, kept} : AxisShape::around(sizes, longest);
  if (shape.outer * shape.inner == kept)
    return;
  sizes[longest] = 1;
  DType accumulator = accumulatorOf(output.array.dtype);
  result = {{stream.scratch<std::byte>(sizes.elements() * sizeOf(accumulator)), accumulator},
            sizes};
}

void FirstPass::finish(Stream &stream, Reduction reduction) const {
  if (result.array.data != output_.array.data)
    reduce(stream, reduction, result, output_);
}

void reduce(Stream &stream, Reduction reduction, const TensorView &input,
            const TensorView &output) {
  FirstPass pass(stream, input.shape, output);
  dispatchReduction(reduction, input.array.dtype, [&]<class T, class Combine>() {
    constexpr int kWidth =
        std::is_same_v<Combine, Sum> || std::is_same_v<T, float> ? kTermWidth<T> : 1;
    reduceAxis<kWidth, Combine>(stream, Elements<T>{input.array.as<T>()}, pass.shape,
                                NarrowingSink{pass.result.array});
  });
  pass.finish(stream, reduction);
}

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace sparse_mlir::kernels::cuda
