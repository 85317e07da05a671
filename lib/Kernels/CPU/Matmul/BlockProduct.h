// The product of two blocks on one thread, which is what `Gemm.cpp` cuts its work into.
#pragma once

#include "sparse-mlir/Support/DType.h"

namespace sparse_mlir::kernels::cpu {

/// The greatest depth of a block, unless it is a real matrix-vector product.
constexpr int64_t kBlockSide = 256;
/// The longest side of a block of such a product.
constexpr int64_t kVectorBlockSide = 16 * kBlockSide;

/// Strides are in elements, and one of them is 1.
struct BlockOperand {
  const void *data;
  int64_t rowStride;
  int64_t columnStride;
};

/// `[rows, depth] x [depth, columns]`, in an accumulator type.
struct BlockProduct {
  int64_t rows;
  int64_t columns;
  int64_t depth;
  BlockOperand lhs;
  BlockOperand rhs;
  void *result;
  int64_t resultStride;
  /// Whether the product, summed from 0, is then added to what the result holds.
  bool accumulates;
  /// Aligned memory for `panelElements` elements, or in a matrix-vector product for the vector.
  void *scratch;
};

/// Enough for `rhs` in whole vectors, twice over if it is complex.
constexpr int64_t panelElements(int64_t depth, int64_t columns) {
  return 2 * depth * (columns + 16);
}

struct BlockKernel {
  void (*multiply)(const BlockProduct &product);
  /// If not, both operands must be row-major.
  bool takesTransposes;
};

/// For `f32`, `f64` and the complex types, on any processor.
BlockKernel eigenKernel(DType dtype);
/// The best for this processor, for the same types.
BlockKernel blockKernel(DType dtype);

} // namespace sparse_mlir::kernels::cpu
