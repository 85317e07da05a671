// Dense times dense.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Kernels/Matmul/Epilogue.h"

namespace sparse_mlir::kernels {

/// A batch of matrices, with strides in elements. The row stride or the column stride is 1.
struct GemmOperand {
  const void *data;
  int64_t batchStride;
  int64_t rowStride;
  int64_t columnStride;
};

/// `[batch, rows, depth] x [batch, depth, columns]`. Only `depth` may be 0.
struct GemmProblem {
  int64_t batch;
  int64_t rows;
  int64_t columns;
  int64_t depth;
  GemmOperand lhs;
  GemmOperand rhs;
  Epilogue epilogue;
  /// Contiguous, and of the element type of all operands.
  Array result;
};

struct GemmKernels : KernelFamily {
  static constexpr const char *kName = "gemm";

  virtual void multiply(Stream &stream, const GemmProblem &problem) const = 0;
};

} // namespace sparse_mlir::kernels
