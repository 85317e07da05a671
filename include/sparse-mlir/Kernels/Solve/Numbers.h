// Arithmetic that solvers need on real and complex numbers alike.
#pragma once

#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

using SolvableTypes = TypeList<float, double, Complex<float>, Complex<double>>;

template <class T>
SPARSE_INLINE Complex<double> toComplex(T value) {
  if constexpr (kIsComplex<T>)
    return {value.re, value.im};
  else
    return {value, 0};
}

/// A real type takes the real part.
template <class T>
SPARSE_INLINE T fromComplex(Complex<double> value) {
  if constexpr (kIsComplex<T>)
    return {static_cast<decltype(T::re)>(value.re), static_cast<decltype(T::re)>(value.im)};
  else
    return static_cast<T>(value.re);
}

/// Within a factor of 1.5 of the modulus, with no square to overflow.
template <class T>
SPARSE_INLINE double magnitudeOf(T value) {
  if constexpr (kIsComplex<T>)
    return magnitudeOf(value.re) + magnitudeOf(value.im);
  else
    return std::fabs(value);
}

template <class T>
SPARSE_INLINE bool isFinite(T value) {
  if constexpr (kIsComplex<T>)
    return std::isfinite(value.re) && std::isfinite(value.im);
  else
    return std::isfinite(value);
}

/// `conj(a) * b`, in 64 bits.
template <class T>
SPARSE_INLINE Complex<double> dotOf(T a, T b) {
  if constexpr (kIsComplex<T>)
    return conjugate(toComplex(a)) * toComplex(b);
  else
    return {static_cast<double>(a) * b, 0};
}

template <class T>
SPARSE_INLINE double squareOf(T value) {
  return dotOf(value, value).re;
}

template <class T>
SPARSE_INLINE T scaled(T value, double factor) {
  Complex<double> wide = toComplex(value);
  return fromComplex<T>({wide.re * factor, wide.im * factor});
}

} // namespace sparse_mlir::kernels
