// The two types that direct solvers compute in, as Eigen knows them.
#pragma once

#include "sparse-mlir/Support/DType.h"

#include <Eigen/Core>

namespace sparse_mlir::kernels::cpu {

template <class Body>
auto withScalar(DType dtype, const Body &body) {
  return isComplex(dtype) ? body.template operator()<std::complex<double>>()
                          : body.template operator()<double>();
}

/// Within a factor of 1.5 of the modulus, and much quicker.
template <class T>
double magnitudeOf(T value) {
  return Eigen::numext::norm1(value);
}

template <class T>
double largestPartOf(T value) {
  return std::max(std::abs(std::real(value)), std::abs(std::imag(value)));
}

/// Like `std::max`, but a NaN stays.
inline double worseOf(double a, double b) { return b > a || std::isnan(b) ? b : a; }

template <class T>
Eigen::Map<Eigen::VectorX<T>> vectorAt(T *data, int64_t size) {
  return {data, size};
}

} // namespace sparse_mlir::kernels::cpu
