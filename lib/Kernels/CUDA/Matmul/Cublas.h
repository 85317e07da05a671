#pragma once

#include "sparse-mlir/Kernels/Matmul/Gemm.h"

#include <span>

namespace sparse_mlir::kernels::cuda {

/// One call of cuBLAS, for float and complex elements and a depth above 0. Launches are compared by
/// their bytes, so it has no hidden padding.
struct CublasProduct {
  int64_t batch, rows, columns, depth;
  GemmOperand lhs, rhs;
  /// Each matrix is contiguous.
  void *result;
  int64_t resultBatchStride;
  /// The result has the operands' type or its accumulator type.
  DType dtype, resultDType;
  /// Whether the product, summed from 0, is then added to what the result holds.
  bool accumulates = false;
  bool allowsTf32 = false;
  uint8_t padding[4] = {};
};

/// One after the other. cuBLAS is loaded on first use, because that is slow and most sparse work
/// has no need of it.
void multiplyWithCublas(Stream &stream, std::span<const CublasProduct> products);

} // namespace sparse_mlir::kernels::cuda
