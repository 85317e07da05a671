// A thread draws one block of random bits, and makes the elements that it serves.
#include "Kernels/CUDA/Elementwise/Map.cuh"
#include "sparse-mlir/Kernels/Random/Random.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels::cuda {
namespace {

/// The bits of the `valid` elements from `first` on.
template <class Bits>
__device__ __forceinline__ Pack<Bits> draw(RandomSource source, int64_t first, int valid) {
  constexpr int kWidth = kPackWidth<Bits>;
  uint64_t start = source.rows ? source.positionOf(first) : source.first + first;
  if (!source.rows || (source.rowLength % kWidth == 0 && source.first % kWidth == 0))
    return bitCast<Pack<Bits>>(philox(*source.seed, source.stream, start / kWidth));
  Pack<Bits> bits;
#pragma unroll
  for (int lane = 0; lane < kWidth; ++lane) {
    uint64_t position = source.positionOf(first + (lane < valid ? lane : 0));
    auto pair = source.pairAt<Bits>(position);
    bits[lane] = position & 1 ? pair.odd : pair.even;
  }
  return bits;
}

/// Box and Muller's method.
template <class Real, class Bits>
__device__ __forceinline__ RandomSource::Pair<Real> normalsOf(Bits u, Bits v, Real deviation) {
  Real radius = deviation * sqrt(-2 * log(1 - unitInterval(u)));
  Real sine;
  Real cosine;
  sincospi(2 * unitInterval(v), &sine, &cosine);
  return {radius * cosine, radius * sine};
}

template <class T, class Range>
void drawUniform(Stream &stream, RandomSource source, Range range, T *result, int64_t count) {
  constexpr int kWidth = kPackWidth<RandomBits<T>>;
  forEachPack<kWidth>(stream, count, [=] __device__(int64_t first, int valid) {
    auto bits = draw<RandomBits<T>>(source, first, valid);
    Pack<T, kWidth> values;
#pragma unroll
    for (int lane = 0; lane < kWidth; ++lane)
      values[lane] = static_cast<T>(range(bits[lane]));
    storePackFirst(result + first, values, valid);
  });
}

template <class T>
void drawNormal(Stream &stream, RandomSource source, Accumulator<T> deviation, T *result,
                int64_t count) {
  constexpr int kWidth = kPackWidth<RandomBits<T>>;
  // A row may start within a pair, so each element makes its own.
  if (source.rows)
    return forEachPack<1>(stream, count, [=] __device__(int64_t at, int) {
      uint64_t position = source.positionOf(at);
      auto bits = source.pairAt<RandomBits<T>>(position);
      auto pair = normalsOf(bits.even, bits.odd, deviation);
      result[at] = narrow<T>(position & 1 ? pair.odd : pair.even);
    });
  forEachPack<kWidth>(stream, count, [=] __device__(int64_t first, int valid) {
    auto bits = draw<RandomBits<T>>(source, first, valid);
    Pack<T, kWidth> values;
#pragma unroll
    for (int lane = 0; lane < kWidth; lane += 2) {
      auto pair = normalsOf(bits[lane], bits[lane + 1], deviation);
      values[lane] = narrow<T>(pair.even);
      values[lane + 1] = narrow<T>(pair.odd);
    }
    storePackFirst(result + first, values, valid);
  });
}

template <class T>
void drop(Stream &stream, RandomSource source, DropoutRule rule, const Bool *enabled, const T *x,
          T *result, int64_t count) {
  constexpr int kWidth = kPackWidth<uint32_t>;
  forEachPack<kWidth>(stream, count, [=] __device__(int64_t first, int valid) {
    Pack<T, kWidth> values = loadPackFirst<kWidth>(x + first, valid);
    if (!enabled || *enabled) {
      auto words = draw<uint32_t>(source, first, valid);
#pragma unroll
      for (int lane = 0; lane < kWidth; ++lane)
        values[lane] = narrow<T>(rule(widen(values[lane]), words[lane]));
    }
    storePackFirst(result + first, values, valid);
  });
}

__global__ void foldOneSeed(const int64_t *seed, const int64_t *integer, int64_t *result) {
  *result = foldedSeed(*seed, *integer);
}

struct Kernels final : RandomKernels {
  void uniformFloats(Stream &stream, RandomSource source, const FloatRange<double> &range,
                     Array result, int64_t count) const override {
    dispatch<FloatTypes>(result.dtype, [&]<class T>() {
      drawUniform(stream, source, rangeFor<T>(range), result.as<T>(), count);
    });
  }

  void uniformIntegers(Stream &stream, RandomSource source, IntegerRange range, Array result,
                       int64_t count) const override {
    dispatch<IntegerTypes>(result.dtype, [&]<class T>() {
      drawUniform(stream, source, range, result.as<T>(), count);
    });
  }

  void normal(Stream &stream, RandomSource source, double deviation, Array result,
              int64_t count) const override {
    dispatch<FloatTypes>(result.dtype, [&]<class T>() {
      drawNormal<T>(stream, source, deviation, result.as<T>(), count);
    });
  }

  void foldSeed(Stream &stream, const int64_t *seed, const int64_t *integer,
                int64_t *result) const override {
    launch(stream, foldOneSeed, blocks(1, 1), seed, integer, result);
  }

  void dropout(Stream &stream, RandomSource source, DropoutRule rule, const Bool *enabled, Array x,
               Array result, int64_t count) const override {
    dispatch<InexactTypes>(x.dtype, [&]<class T>() {
      drop(stream, source, rule, enabled, x.as<T>(), result.as<T>(), count);
    });
  }
};

} // namespace

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace sparse_mlir::kernels::cuda
