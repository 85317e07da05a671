// Reductions of dense tensors.
#pragma once

#include "sparse-mlir/Kernels/Core/Combine.h"
#include "sparse-mlir/Kernels/Elementwise/Map.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

enum class Reduction : uint8_t { Sum, Max, Min };

/// Calls `body<T, Combine>()`, if the reduction is defined for the element type.
template <class Body>
auto dispatchReduction(Reduction reduction, DType dtype, const Body &body) {
  if (reduction == Reduction::Sum)
    return dispatch(dtype, [&]<class T>() { return body.template operator()<T, Sum>(); });
  return dispatch<OrderedTypes>(dtype, [&]<class T>() {
    return reduction == Reduction::Max ? body.template operator()<T, Max>()
                                       : body.template operator()<T, Min>();
  });
}

/// A tensor seen around one axis, as `[outer, size, inner]`.
struct AxisShape {
  int64_t outer;
  int64_t size;
  int64_t inner;

  static AxisShape around(const Shape &shape, int axis) {
    return {shape.slice(0, axis).elements(), shape[axis], shape.from(axis + 1).elements()};
  }
};

/// No input is empty.
struct ReduceKernels : KernelFamily {
  static constexpr const char *kName = "reduce";

  /// Reduces along the dimensions in which `output.shape` broadcasts to `input.shape`, if any: so
  /// `[outer, size, inner]` to `[outer, 1, inner]`. The input has the output's element type, or for
  /// a sum its accumulator type. A NaN wins `Max` and `Min`.
  virtual void reduce(Stream &stream, Reduction reduction, const TensorView &input,
                      const TensorView &output) const = 0;
  /// `[outer, inner]` positions along the axis: of the first NaN, or else the first maximum.
  virtual void argmax(Stream &stream, Array input, AxisShape shape, int64_t *positions) const = 0;
};

} // namespace sparse_mlir::kernels
