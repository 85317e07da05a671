// From a run-time type to a template argument: `dispatch(dtype, [&]<class T>() { ... })`.
#pragma once

#include "sparse-mlir/Support/DType.h"
#include "sparse-mlir/Support/Error.h"
#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir {

template <class... Types>
struct TypeList {};

using AllTypes = TypeList<Half, BFloat16, float, double, Bool, int8_t, uint8_t, int16_t, int32_t,
                          int64_t, Complex<float>, Complex<double>>;
using FloatTypes = TypeList<Half, BFloat16, float, double>;
using InexactTypes = TypeList<Half, BFloat16, float, double, Complex<float>, Complex<double>>;
using OrderedTypes =
    TypeList<Half, BFloat16, float, double, Bool, int8_t, uint8_t, int16_t, int32_t, int64_t>;
using IntegerTypes = TypeList<Bool, int8_t, uint8_t, int16_t, int32_t, int64_t>;
using IndexTypes = TypeList<int32_t, int64_t>;

/// Stands for any element of 16 bytes in a kernel that only moves data.
struct alignas(16) Bytes16 {
  uint64_t low, high;
};

namespace detail {
template <class T, class First, class... Rest>
constexpr int positionOf(TypeList<First, Rest...>) {
  if constexpr (std::is_same_v<T, First>)
    return 0;
  else
    return 1 + positionOf<T>(TypeList<Rest...>{});
}
} // namespace detail

template <class T>
constexpr DType kDTypeOf = static_cast<DType>(detail::positionOf<T>(AllTypes{}));

namespace detail {
template <class Body, class First, class... Rest>
auto dispatchAmong(TypeList<First, Rest...>, DType dtype, Body &body) {
  if (dtype == kDTypeOf<First>)
    return body.template operator()<First>();
  if constexpr (sizeof...(Rest) > 0)
    return dispatchAmong(TypeList<Rest...>{}, dtype, body);
  else
    fail("the element type ", dtype, " is not supported here");
}
} // namespace detail

template <class Types = AllTypes, class Body>
auto dispatch(DType dtype, Body &&body) {
  return detail::dispatchAmong(Types{}, dtype, body);
}

/// For kernels that only move data: one instance for each element size.
template <class Body>
auto dispatchSize(int64_t bytes, Body &&body) {
  switch (bytes) {
  case 1:
    return body.template operator()<uint8_t>();
  case 2:
    return body.template operator()<uint16_t>();
  case 4:
    return body.template operator()<uint32_t>();
  case 8:
    return body.template operator()<uint64_t>();
  default:
    return body.template operator()<Bytes16>();
  }
}

} // namespace sparse_mlir
