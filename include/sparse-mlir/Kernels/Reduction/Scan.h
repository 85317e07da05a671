// Running sums and products along lines of a tensor.
#pragma once

#include "sparse-mlir/Kernels/Reduction/Reduce.h"

namespace sparse_mlir::kernels {

/// The lines along the middle axis of `[outer, size, inner]`. With `offsets` they differ in size:
/// the tensor is `[offsets[outer], inner]`, and `size` is only their mean.
struct Lines {
  AxisShape shape;
  Array offsets;
};

/// No result is empty. Products do not take the half types.
struct ScanKernels : KernelFamily {
  static constexpr const char *kName = "scan";
  /// The work of `cofactors` doubles with each.
  static constexpr int kMostDirections = 12;

  /// Inclusive, and from the end with `reverse`. `result` may be the memory of `input`.
  virtual void cumsum(Stream &stream, Array input, AxisShape shape, bool reverse,
                      Array result) const = 0;
  /// The result is `[outer, inner]`.
  virtual void multiply(Stream &stream, Array input, const Lines &lines, Array result) const = 0;
  /// For each of the `count` elements its *cofactor*, the product of the others in its line,
  /// differentiated once along each of the `directions`. They have the input's shape.
  virtual void cofactors(Stream &stream, Array input, int64_t count, const Lines &lines,
                         std::span<const Array> directions, Array result) const = 0;
};

} // namespace sparse_mlir::kernels
