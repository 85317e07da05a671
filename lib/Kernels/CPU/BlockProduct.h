// The product of two blocks on one thread, which is what `Gemm.cpp` cuts its work into.
#pragma once

#include <cstdint>

namespace sparse_mlir::kernels::cpu {

/// No block has a longer side.
constexpr int64_t kBlockSide = 256;

/// `[rows, depth] x [depth, columns]`, in an accumulator type. Strides are between rows.
struct BlockProduct {
  int64_t rows;
  int64_t columns;
  int64_t depth;
  const void *lhs;
  int64_t lhsStride;
  const void *rhs;
  int64_t rhsStride;
  void *result;
  int64_t resultStride;
  /// Whether the product is added to what the result holds.
  bool accumulates;
};

using BlockKernel = void (*)(const BlockProduct &product);

struct EigenKernels {
  BlockKernel f32, f64, c32, c64;
};

/// `EigenProduct.cpp`, as compiled for each instruction set.
extern const EigenKernels kEigenPortable, kEigenAvx2, kEigenAvx512;

} // namespace sparse_mlir::kernels::cpu
