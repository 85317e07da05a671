// Random bits and what is made of them, defined once so that all devices agree.
#pragma once

#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

struct PhiloxBlock {
  /// Words 0 and 1, then 2 and 3; the earlier of each pair is the low half.
  uint64_t low;
  uint64_t high;
};

/// Philox4x32-10 (Salmon et al., 2011) of the 128-bit counter `(index, stream)`.
SPARSE_INLINE PhiloxBlock philox(uint64_t seed, uint64_t stream, uint64_t index) {
  // Each word is the low half of 64 bits, which a vector unit multiplies without shuffling.
  constexpr uint64_t kWord = 0xFFFFFFFF;
  uint64_t a = index;
  uint64_t b = index >> 32;
  uint64_t c = stream;
  uint64_t d = stream >> 32;
  for (uint64_t round = 0; round < 10; ++round) {
    uint64_t first = (a & kWord) * 0xD2511F53;
    uint64_t second = (c & kWord) * 0xCD9E8D57;
    a = (second >> 32) ^ b ^ (seed + round * 0x9E3779B9);
    c = (first >> 32) ^ d ^ ((seed >> 32) + round * 0xBB67AE85);
    b = second;
    d = first;
  }
  return {(a & kWord) | b << 32, (c & kWord) | d << 32};
}

SPARSE_INLINE int64_t foldedSeed(int64_t seed, int64_t integer) {
  // A stream number far from any that a graph would use.
  constexpr uint64_t kFoldingStream = 0xF01D5EEDF01D5EED;
  return static_cast<int64_t>(philox(seed, kFoldingStream, integer).low);
}

/// The bits that one random `T` uses up. Element `i` of a tensor takes the `i`th of them from the
/// blocks 0, 1, 2, ... of its stream.
template <class T>
using RandomBits = std::conditional_t<std::is_same_v<Accumulator<T>, float>, uint32_t, uint64_t>;

/// In [0, 1), a multiple of 2^-24.
SPARSE_INLINE float unitInterval(uint32_t bits) {
  return static_cast<float>(static_cast<int32_t>(bits >> 8)) * 0x1p-24F;
}

/// In [0, 1), a multiple of 2^-53.
SPARSE_INLINE double unitInterval(uint64_t bits) {
  return static_cast<double>(static_cast<int64_t>(bits >> 11)) * 0x1p-53;
}

/// Maps random bits to floats in `[low, high)`. `least` and `greatest` are the ends of that range
/// among the values of the element type, to which the result is clamped.
template <class T>
struct FloatRange {
  T low;
  T high;
  T least;
  T greatest;

  SPARSE_INLINE T operator()(RandomBits<T> bits) const {
    // `high - low` might overflow.
    T unit = unitInterval(bits);
    T value = std::fma(unit, high, std::fma(-unit, low, low));
    value = value < least ? least : value;
    return value > greatest ? greatest : value;
  }
};

/// The integers from `least` to `least + span`.
struct IntegerRange {
  int64_t least;
  uint64_t span;

  SPARSE_INLINE int64_t operator()(uint64_t bits) const {
    __uint128_t scaled = static_cast<__uint128_t>(bits) * span + bits;
    return static_cast<int64_t>(least + static_cast<uint64_t>(scaled >> 64));
  }
};

/// Element `i` of any type is dropped if the stream's `i`th 32-bit word is below `threshold`.
struct DropoutRule {
  uint64_t threshold;
  double scale;

  static DropoutRule ofRate(double rate) {
    return {static_cast<uint64_t>(std::llround(rate * 0x1p32)), rate < 1 ? 1 / (1 - rate) : 0};
  }

  template <class T>
  SPARSE_INLINE T operator()(T value, uint32_t word) const {
    if constexpr (kIsComplex<T>)
      return {(*this)(value.re, word), (*this)(value.im, word)};
    else
      return word < threshold ? T{} : value * static_cast<T>(scale);
  }
};

} // namespace sparse_mlir::kernels
