// The elementwise ops that have hand-written kernels.
#pragma once

#include "sparse-mlir/Kernels/Elementwise/Map.h"
#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

/// `x / y` in an accumulator type. For integers `MIN / -1` wraps, and `x / 0` gives 0 so that the
/// run can go on until the fault is seen.
template <class T>
SPARSE_INLINE T quotient(T x, T y) {
  if constexpr (std::is_same_v<T, Bool>)
    return x * y;
  else if constexpr (std::is_unsigned_v<T>)
    return y == 0 ? 0 : x / y;
  else if constexpr (std::is_integral_v<T>)
    return y == 0 || y == -1 ? static_cast<T>(static_cast<uint64_t>(x) * y) : x / y;
  else
    return x / y;
}

/// The gradients of `out = x / y`. `out` and `dout` have one shape, to which the others broadcast.
/// A gradient that is not wanted has a null array; one of the full shape may alias an operand of
/// that shape.
struct DivideGradProblem {
  TensorView y;
  TensorView out;
  TensorView dout;
  TensorView dx;
  TensorView dy;
};

/// Operands broadcast to the result's shape, which is not empty. The result may be the memory of an
/// operand of its own shape.
struct ElementwiseKernels : KernelFamily {
  static constexpr const char *kName = "elementwise";

  virtual void add(Stream &stream, const TensorView &x, const TensorView &y,
                   const TensorView &result) const = 0;
  virtual void divide(Stream &stream, const TensorView &x, const TensorView &y,
                      const TensorView &result) const = 0;
  /// Reports the position of a 0 among `count` integers.
  virtual void checkDivisors(Stream &stream, Array divisors, int64_t count, Check check) const = 0;
  virtual void divideGrad(Stream &stream, const DivideGradProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
