#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Kernels/Random/Philox.h"

namespace sparse_mlir::kernels {

struct RandomSource {
  /// On the device.
  const int64_t *seed;
  uint64_t stream;
  /// The position of the first element in the stream. For `RandomKernels` it must be at the start
  /// of a Philox block, unless there are `rows`.
  int64_t first = 0;
  /// Null, or on the device: for each row of `rowLength` elements, how many rows from `first` its
  /// numbers lie.
  const int64_t *rows = nullptr;
  int64_t rowLength = 0;

  /// Where the numbers of `row` start in the stream. There must be `rows`.
  SPARSE_INLINE uint64_t startOf(int64_t row) const {
    return static_cast<uint64_t>(first) + static_cast<uint64_t>(rows[row]) * rowLength;
  }
  SPARSE_INLINE uint64_t positionOf(int64_t element) const {
    return startOf(element / rowLength) + element % rowLength;
  }

  template <class Bits>
  struct Pair {
    Bits even, odd;
  };
  /// The bits at `position` and at its partner, which differs from it in the lowest bit.
  template <class Bits>
  SPARSE_INLINE Pair<Bits> pairAt(uint64_t position) const {
    PhiloxBlock block = philox(*seed, stream, position / (sizeof(PhiloxBlock) / sizeof(Bits)));
    if constexpr (sizeof(Bits) == sizeof(uint64_t))
      return {block.low, block.high};
    uint64_t both = (position & 2) != 0 ? block.high : block.low;
    return {static_cast<Bits>(both), static_cast<Bits>(both >> 32)};
  }
};

/// `range` in the accumulator type of `T`.
template <class T>
FloatRange<Accumulator<T>> rangeFor(const FloatRange<double> &range) {
  using Wide = Accumulator<T>;
  return {Wide(range.low), Wide(range.high), Wide(range.least), Wide(range.greatest)};
}

struct RandomKernels : KernelFamily {
  static constexpr const char *kName = "random";

  virtual void uniformFloats(Stream &stream, RandomSource source, const FloatRange<double> &range,
                             Array result, int64_t count) const = 0;
  virtual void uniformIntegers(Stream &stream, RandomSource source, IntegerRange range,
                               Array result, int64_t count) const = 0;
  /// Box and Muller's method: of the uniform numbers `u` and `v` at `2i` and `2i + 1` it makes
  /// `deviation * sqrt(-2 log(1 - u))` times the cosine and the sine of `2 pi v`.
  virtual void normal(Stream &stream, RandomSource source, double deviation, Array result,
                      int64_t count) const = 0;
  virtual void foldSeed(Stream &stream, const int64_t *seed, const int64_t *integer,
                        int64_t *result) const = 0;
  /// Copies `x` if `enabled` is not null and false. `result` may be `x`.
  virtual void dropout(Stream &stream, RandomSource source, DropoutRule rule, const Bool *enabled,
                       Array x, Array result, int64_t count) const = 0;
};

} // namespace sparse_mlir::kernels
