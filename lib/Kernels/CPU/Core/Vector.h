// Vectors of the four float types, held in their accumulator type, and non-temporal stores. Include
// it after `EachTarget.h`; the guard below is Highway's, and admits it once in each pass. The
// portable target may have a single lane.
#if defined(SPARSE_CPU_VECTOR_H) == defined(HWY_TARGET_TOGGLE)
#ifdef SPARSE_CPU_VECTOR_H
#undef SPARSE_CPU_VECTOR_H
#else
#define SPARSE_CPU_VECTOR_H
#endif

#include "Parallel.h"
#include "sparse-mlir/Support/Scalar.h"

#include <hwy/cache_control.h>
#include <hwy/contrib/math/math-inl.h>
#include <hwy/highway.h>

#include <algorithm>
#include <limits>
#include <numbers>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// The tag of the widest vector that arithmetic on `T` is done in.
template <class T>
using WideTag = hn::ScalableTag<Accumulator<T>>;

/// Whether masked loads and conversions of `f16` are single, exact instructions.
constexpr bool kHasAvx = HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2;

/// `widen` on `Lanes(d)` elements, at any alignment.
template <class D, class T>
HWY_INLINE hn::Vec<D> loadWide(D d, const T *from) {
  if constexpr (!kIsHalf<T>) {
    return hn::LoadU(d, from);
  } else if constexpr (kHasAvx) {
    using Lane = std::conditional_t<std::is_same_v<T, Half>, hwy::float16_t, hwy::bfloat16_t>;
    return hn::PromoteTo(d, hn::LoadU(hn::Rebind<Lane, D>(), reinterpret_cast<const Lane *>(from)));
  } else {
    float lanes[hn::MaxLanes(D())];
    for (size_t lane = 0; lane < hn::Lanes(d); ++lane)
      lanes[lane] = widen(from[lane]);
    return hn::LoadU(d, lanes);
  }
}

/// `narrow` on each lane, to any alignment.
template <class D, class T>
HWY_INLINE void storeNarrow(hn::Vec<D> values, D d, T *to) {
  if constexpr (!kIsHalf<T>) {
    hn::StoreU(values, d, to);
  } else if constexpr (!kHasAvx) {
    float lanes[hn::MaxLanes(D())];
    hn::StoreU(values, d, lanes);
    for (size_t lane = 0; lane < hn::Lanes(d); ++lane)
      to[lane] = narrow<T>(lanes[lane]);
  } else if constexpr (std::is_same_v<T, Half>) {
    hn::Rebind<hwy::float16_t, D> halves;
    hn::StoreU(hn::DemoteTo(halves, values), halves, reinterpret_cast<hwy::float16_t *>(to));
  } else {
    // Older versions of Highway truncate to bf16.
    hn::RebindToUnsigned<D> words;
    hn::Rebind<uint16_t, D> halves;
    auto bits = hn::BitCast(words, values);
    auto odd = hn::And(hn::ShiftRight<16>(bits), hn::Set(words, 1));
    auto rounded = hn::ShiftRight<16>(hn::Add(hn::Add(bits, odd), hn::Set(words, 0x7FFF)));
    rounded =
        hn::IfThenElse(hn::RebindMask(words, hn::IsNaN(values)), hn::Set(words, 0x7FC0), rounded);
    hn::StoreU(hn::DemoteTo(halves, hn::BitCast(hn::RebindToSigned<D>(), rounded)), halves,
               reinterpret_cast<uint16_t *>(to));
  }
}

/// Reads only `count` elements, at most `Lanes(d)`; the other lanes are 0.
template <class D, class T>
HWY_INLINE hn::Vec<D> loadWideFirst(D d, const T *from, int64_t count) {
  if constexpr (kHasAvx && sizeof(T) >= 4 && !HWY_IS_ASAN) {
    return hn::MaskedLoad(hn::FirstN(d, count), d, from);
  } else {
    T lanes[hn::MaxLanes(D())] = {};
    std::copy_n(from, std::min<int64_t>(count, std::ssize(lanes)), lanes);
    return loadWide(d, lanes);
  }
}

/// Writes only `count` elements, at most `Lanes(d)`.
template <class D, class T>
HWY_INLINE void storeNarrowFirst(hn::Vec<D> values, D d, T *to, int64_t count) {
  if constexpr (kHasAvx && sizeof(T) >= 4 && !HWY_IS_ASAN) {
    hn::BlendedStore(values, hn::FirstN(d, count), d, to);
  } else {
    T lanes[hn::MaxLanes(D())];
    storeNarrow(values, d, lanes);
    std::copy_n(lanes, std::min<int64_t>(count, std::ssize(lanes)), to);
  }
}

/// `widen` on `count` elements, which it pads with zeros to a whole vector.
template <class T>
HWY_INLINE void widenPadded(const T *from, int64_t count, Accumulator<T> *to) {
  WideTag<T> d;
  int64_t i = 0;
  for (int64_t lanes = hn::Lanes(d); i + lanes <= count; i += lanes)
    hn::StoreU(loadWide(d, from + i), d, to + i);
  if (i < count)
    hn::StoreU(loadWideFirst(d, from + i, count - i), d, to + i);
}

/// `narrow` on `count` elements.
template <class T>
HWY_INLINE void narrowRow(const Accumulator<T> *from, int64_t count, T *to) {
  WideTag<T> d;
  int64_t i = 0;
  for (int64_t lanes = hn::Lanes(d); i + lanes <= count; i += lanes)
    storeNarrow(hn::LoadU(d, from + i), d, to + i);
  if (i < count)
    storeNarrowFirst(loadWideFirst(d, from + i, count - i), d, to + i, count - i);
}

/// A non-temporal `storeNarrow`; `to` is aligned to the vector. A task that uses it must end with
/// `hwy::FlushStream()`.
template <class D, class T>
HWY_INLINE void streamNarrow(hn::Vec<D> values, D d, T *to) {
  if constexpr (kIsHalf<T>)
    storeNarrow(values, d, to);
  else
    hn::Stream(values, d, to);
}

/// A non-temporal `memcpy`, at any alignment. A task that uses it must end with
/// `hwy::FlushStream()`.
HWY_INLINE void streamBytes(void *to, const void *from, int64_t bytes) {
  constexpr int64_t kLine = 64;
  auto *target = static_cast<char *>(to);
  const auto *source = static_cast<const char *>(from);
  int64_t done = kHasAvx ? std::min(bytes, -reinterpret_cast<intptr_t>(to) & (kLine - 1)) : bytes;
  if (done > 0)
    std::memcpy(target, source, done);
  hn::CappedTag<uint32_t, kLine / 4> d;
  for (; done + kLine <= bytes; done += kLine)
    for (size_t lane = 0; lane < kLine / 4; lane += hn::Lanes(d))
      hn::Stream(hn::LoadU(d, reinterpret_cast<const uint32_t *>(source + done) + lane), d,
                 reinterpret_cast<uint32_t *>(target + done) + lane);
  if (done < bytes)
    std::memcpy(target + done, source + done, bytes - done);
}

/// `exp` of any `f32` or `f64`, to 1 ULP: 0 for -Inf, Inf on overflow, NaN for NaN.
template <class D>
HWY_INLINE hn::Vec<D> exponential(D d, hn::Vec<D> x) {
  // Beyond this the result is 0 or Inf. Lanes that vanish skip the slow way through subnormals.
  auto limit = hn::Set(d, sizeof(hn::TFromD<D>) == 4 ? 104 : 746);
  auto isLive = hn::Gt(x, hn::Neg(limit));
  auto result = hn::Exp(d, hn::IfThenElseZero(isLive, hn::Min(x, limit)));
  return hn::IfThenElse(isLive, result, hn::IfThenElseZero(hn::IsNaN(x), x));
}

/// `exponential` in a third of the steps, for `x <= 0` or NaN, as in a softmax. An `f32` result
/// that would be subnormal may be 0.
template <class D>
HWY_INLINE hn::Vec<D> exponentialOfNonPositive(D d, hn::Vec<D> x) {
  if constexpr (sizeof(hn::TFromD<D>) != 4) {
    return exponential(d, x);
  } else {
    auto all = [d](float value) HWY_ATTR { return hn::Set(d, value); };
    x = hn::IfThenElse(hn::Lt(x, all(-88)), all(-88), x);
    // Adding this rounds x / ln 2 to an integer n, and leaves the exponent of 2^n in the low bits.
    auto magic = all(0x1.8p23F + 127);
    auto biased = hn::MulAdd(x, all(std::numbers::log2e_v<float>), magic);
    auto power = hn::BitCast(d, hn::ShiftLeft<23>(hn::BitCast(hn::RebindToUnsigned<D>(), biased)));
    auto n = hn::Sub(biased, magic);
    auto rest = hn::MulAdd(n, all(-1.42860677e-6F), hn::MulAdd(n, all(-0.693145752F), x));
    // A minimax polynomial on [-ln 2 / 2, ln 2 / 2].
    auto square = hn::Mul(rest, rest);
    auto low = hn::MulAdd(rest, all(0.1666652F), all(0.49999994F));
    auto high = hn::MulAdd(rest, all(0.008368781F), all(0.041668393F));
    high = hn::MulAdd(square, all(0.0013814465F), high);
    return hn::MulAdd(hn::MulAdd(hn::MulAdd(high, square, low), square, rest), power, power);
  }
}

/// `log` of any `f32` or `f64`, to 4 ULP: -Inf for 0, Inf for Inf, NaN for NaN and below 0.
template <class D>
HWY_INLINE hn::Vec<D> logarithm(D d, hn::Vec<D> x) {
  using Limits = std::numeric_limits<hn::TFromD<D>>;
  auto infinity = hn::Set(d, Limits::infinity());
  auto result = hn::IfThenElse(hn::Lt(x, infinity), hn::Log(d, x), x);
  result = hn::IfThenElse(hn::Lt(x, hn::Zero(d)), hn::Set(d, Limits::quiet_NaN()), result);
  return hn::IfThenElse(hn::Eq(x, hn::Zero(d)), hn::Neg(infinity), result);
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
