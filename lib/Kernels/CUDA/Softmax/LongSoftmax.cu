#include "LongSoftmax.h"

#include "Kernels/CUDA/Elementwise/Map.cuh"
#include "Kernels/CUDA/Reduction/Reduce.cuh"
#include "SoftmaxTotals.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// Wide loads are worth their compile time only for `f32`.
template <class T>
constexpr int kWidth = std::is_same_v<T, float> ? kPackWidth<T> : 1;

template <class T>
struct SingleTotals {
  using Value = Totals<Accumulator<T>>;
  static constexpr int kUnroll = 4;

  const T *x;

  template <int Width>
  __device__ __forceinline__ Pack<Value, Width> at(int64_t first, int64_t) const {
    auto values = widenPack(loadPack<Width>(x + first));
    Pack<Value, Width> totals;
#pragma unroll
    for (int lane = 0; lane < Width; ++lane) {
      // The difference is NaN for NaN and for +Inf.
      auto value = values[lane];
      totals[lane] =
          value < Value::ofNothing().max ? Value::ofNothing() : Value{value, value - value + 1};
    }
    return totals;
  }
};

/// Stores each slice's maximum, and in place of its sum the reciprocal, or with `isLog` the
/// logarithm.
template <class Wide>
struct FactorSink {
  Totals<Wide> *factors;
  int64_t isLog;

  __device__ void operator()(int64_t index, Totals<Wide> totals) const {
    Wide sum = totals.sum == 0 ? 1 : totals.sum;
    factors[index] = {totals.max, isLog ? log(sum) : 1 / sum};
  }
};

template <class T>
struct GradientTerms {
  using Value = Accumulator<T>;
  static constexpr int kUnroll = 4;

  /// Null for the logarithm.
  const T *out;
  const T *dout;

  template <int Width>
  __device__ __forceinline__ Pack<Value, Width> at(int64_t first, int64_t) const {
    auto terms = widenPack(loadPack<Width>(dout + first));
    if (out) {
      auto weights = widenPack(loadPack<Width>(out + first));
#pragma unroll
      for (int lane = 0; lane < Width; ++lane)
        terms[lane] *= weights[lane];
    }
    return terms;
  }
};

/// Reads, for each element, the one value of its slice.
template <class Value>
BroadcastReader<Value> sliceReader(Value *ofSlices, AxisShape shape) {
  return {{{ofSlices, DType::UI8}, {shape.outer, 1, shape.inner}},
          {shape.outer, shape.size, shape.inner}};
}

template <class T>
void forward(Stream &stream, const T *x, AxisShape shape, bool isLog, T *result) {
  using Wide = Accumulator<T>;
  auto *factors = stream.scratch<Totals<Wide>>(shape.outer * shape.inner);
  reduceAxis<kWidth<T>, MergeTotals>(stream, SingleTotals<T>{x}, shape,
                                     FactorSink<Wide>{factors, isLog});
  auto reader = sliceReader(factors, shape);
  int64_t count = shape.outer * shape.size * shape.inner;
  forEachPack<kTermWidth<T>>(stream, count, [=] __device__(int64_t first, int valid) {
    auto values = widenPack(loadPackFirst<kTermWidth<T>>(x + first, valid));
    auto own = reader.template read<kTermWidth<T>>(first, valid);
#pragma unroll
    for (int lane = 0; lane < kTermWidth<T>; ++lane) {
      Wide shifted = values[lane] - own[lane].max;
      values[lane] = isLog ? shifted - own[lane].sum : weightOf(shifted) * own[lane].sum;
    }
    storePackFirst(result + first, narrowPack<T>(values), valid);
  });
}

template <class T>
void backward(Stream &stream, const T *out, const T *dout, AxisShape shape, bool isLog, T *result) {
  using Wide = Accumulator<T>;
  auto *sums = stream.scratch<Wide>(shape.outer * shape.inner);
  reduceAxis<kWidth<T>, Sum>(stream, GradientTerms<T>{isLog ? nullptr : out, dout}, shape,
                             NarrowingSink{{sums, kDTypeOf<Wide>}});
  auto reader = sliceReader(sums, shape);
  int64_t count = shape.outer * shape.size * shape.inner;
  forEachPack<kTermWidth<T>>(stream, count, [=] __device__(int64_t first, int valid) {
    auto values = widenPack(loadPackFirst<kTermWidth<T>>(out + first, valid));
    auto incoming = widenPack(loadPackFirst<kTermWidth<T>>(dout + first, valid));
    auto own = reader.template read<kTermWidth<T>>(first, valid);
#pragma unroll
    for (int lane = 0; lane < kTermWidth<T>; ++lane)
      values[lane] = isLog ? incoming[lane] - weightOf(values[lane]) * own[lane]
                           : values[lane] * (incoming[lane] - own[lane]);
    storePackFirst(result + first, narrowPack<T>(values), valid);
  });
}

} // namespace

void softmaxOfLongAxis(Stream &stream, Array x, AxisShape shape, bool isLog, Array result) {
  dispatch<FloatTypes>(
      x.dtype, [&]<class T>() { forward(stream, x.as<T>(), shape, isLog, result.as<T>()); });
}

void softmaxGradOfLongAxis(Stream &stream, Array out, Array dout, AxisShape shape, bool isLog,
                           Array result) {
  dispatch<FloatTypes>(out.dtype, [&]<class T>() {
    backward(stream, out.as<T>(), dout.as<T>(), shape, isLog, result.as<T>());
  });
}

} // namespace sparse_mlir::kernels::cuda
