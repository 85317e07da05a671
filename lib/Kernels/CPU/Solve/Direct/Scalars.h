// The two types that direct solvers compute in.
#pragma once

#include "sparse-mlir/Support/DType.h"

#include <algorithm>
#include <complex>

namespace sparse_mlir::kernels::cpu {

template <class Body>
auto withScalar(DType dtype, const Body &body) {
  return isComplex(dtype) ? body.template operator()<std::complex<double>>()
                          : body.template operator()<double>();
}

template <class T>
constexpr DType kDTypeOfScalar = std::is_same_v<T, double> ? DType::F64 : DType::C64;

/// Within a factor of 1.5 of the modulus, and much quicker.
inline double magnitudeOf(std::complex<double> value) {
  return std::abs(value.real()) + std::abs(value.imag());
}
inline double magnitudeOf(double value) { return std::abs(value); }

inline std::complex<double> conjugateOf(std::complex<double> value) { return std::conj(value); }
inline double conjugateOf(double value) { return value; }

template <class T>
double largestPartOf(T value) {
  return std::max(std::abs(std::real(value)), std::abs(std::imag(value)));
}

/// Like `std::max`, but a NaN stays.
inline double worseOf(double a, double b) { return b > a || std::isnan(b) ? b : a; }

} // namespace sparse_mlir::kernels::cpu
