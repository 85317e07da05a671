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
  /// At most one of these, laid out as a result of `f32` or `f64`. The sums start from `addend`,
  /// which may be the result's own memory. In the end they are 0 where `gate` is 0 or less.
  const void *addend = nullptr;
  const void *gate = nullptr;
  /// Only if the device `gathers`: `lhs` is stored as a table of under 2^31 rows, and this picks
  /// those that make it up.
  Array lhsRows = {};
  bool allowsTf32 = false;
};

template <class T>
SPARSE_INLINE T gated(T value, [[maybe_unused]] T gate) {
  if constexpr (kIsFloat<T> && !kIsHalf<T>)
    return gate <= 0 ? 0 : value;
  else
    return value;
}

struct GemmKernels : KernelFamily {
  static constexpr const char *kName = "gemm";

  virtual void multiply(Stream &stream, const GemmProblem &problem) const = 0;
  /// Whether it takes this problem with `lhsRows`.
  virtual bool gathers(const GemmProblem & /*problem*/) const { return false; }
};

} // namespace sparse_mlir::kernels
