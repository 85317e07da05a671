// The twelve element types as C++ types, for host and device code alike.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <type_traits>

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define SPARSE_INLINE __host__ __device__ __forceinline__
#else
#define SPARSE_INLINE [[gnu::always_inline]] inline
#endif

namespace sparse_mlir {

template <class To, class From>
SPARSE_INLINE To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

/// Storage for `f16`. Compute in `Accumulator<Half>`.
struct Half {
  uint16_t bits;

  Half() = default;
#ifdef __CUDACC__
  SPARSE_INLINE explicit Half(float value) : bits(__half_raw(__float2half_rn(value)).x) {}
  SPARSE_INLINE explicit operator float() const { return __half2float(__half_raw{bits}); }
#else
  SPARSE_INLINE explicit Half(float value)
      : bits(bitCast<uint16_t>(static_cast<_Float16>(value))) {}
  SPARSE_INLINE explicit operator float() const { return bitCast<_Float16>(bits); }
#endif
};

/// Storage for `bf16`. Compute in `Accumulator<BFloat16>`.
struct BFloat16 {
  uint16_t bits;

  BFloat16() = default;
  SPARSE_INLINE explicit BFloat16(float value) {
#ifdef __CUDA_ARCH__
    bits = __nv_bfloat16_raw(__float2bfloat16_rn(value)).x;
#else
    auto word = bitCast<uint32_t>(value);
    uint32_t nearestEven = word + 0x7FFF + ((word >> 16) & 1);
    bits = std::isnan(value) ? 0x7FC0 : nearestEven >> 16;
#endif
  }
  SPARSE_INLINE explicit operator float() const { return bitCast<float>(uint32_t{bits} << 16); }
};

/// `i1`, a byte that is 0 or 1. It adds as OR and multiplies as AND.
struct Bool {
  uint8_t bit;

  Bool() = default;
  SPARSE_INLINE explicit Bool(bool value) : bit(value) {}
  SPARSE_INLINE explicit operator bool() const { return bit != 0; }
  SPARSE_INLINE friend Bool operator+(Bool a, Bool b) { return Bool((a.bit | b.bit) != 0); }
  SPARSE_INLINE friend Bool operator*(Bool a, Bool b) { return Bool((a.bit & b.bit) != 0); }
  SPARSE_INLINE friend bool operator==(Bool a, Bool b) { return a.bit == b.bit; }
  SPARSE_INLINE friend bool operator<(Bool a, Bool b) { return a.bit < b.bit; }
};

template <class T>
struct alignas(2 * sizeof(T)) Complex {
  T re, im;

  SPARSE_INLINE friend Complex operator+(Complex a, Complex b) {
    return {a.re + b.re, a.im + b.im};
  }
  SPARSE_INLINE friend Complex operator-(Complex a, Complex b) {
    return {a.re - b.re, a.im - b.im};
  }
  SPARSE_INLINE friend Complex operator-(Complex a) { return {-a.re, -a.im}; }
  SPARSE_INLINE friend Complex operator*(Complex a, Complex b) {
    return {a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re};
  }
  /// Smith's method, which never squares the divisor.
  SPARSE_INLINE friend Complex operator/(Complex a, Complex b) {
    if (b.im == 0)
      return {a.re / b.re, a.im / b.re};
    if (std::fabs(b.re) >= std::fabs(b.im)) {
      T ratio = b.im / b.re;
      T scale = b.re + b.im * ratio;
      return {(a.re + a.im * ratio) / scale, (a.im - a.re * ratio) / scale};
    }
    T ratio = b.re / b.im;
    T scale = b.re * ratio + b.im;
    return {(a.re * ratio + a.im) / scale, (a.im * ratio - a.re) / scale};
  }
  SPARSE_INLINE friend bool operator==(Complex a, Complex b) {
    return a.re == b.re && a.im == b.im;
  }
};

template <class T>
constexpr bool kIsComplex = false;
template <class T>
constexpr bool kIsComplex<Complex<T>> = true;
template <class T>
constexpr bool kIsHalf = std::is_same_v<T, Half> || std::is_same_v<T, BFloat16>;
template <class T>
constexpr bool kIsFloat = kIsHalf<T> || std::is_floating_point_v<T>;

/// The type that arithmetic on `T` is done in. Signed integers wrap: the build sets `-fwrapv`.
template <class T>
using Accumulator = std::conditional_t<kIsHalf<T>, float, T>;

template <class T>
SPARSE_INLINE Accumulator<T> widen(T value) {
  return static_cast<Accumulator<T>>(value);
}

template <class T>
SPARSE_INLINE T narrow(Accumulator<T> value) {
  return static_cast<T>(value);
}

template <class T>
SPARSE_INLINE T conjugate(T value) {
  if constexpr (kIsComplex<T>)
    return {value.re, -value.im};
  else
    return value;
}

} // namespace sparse_mlir
