// Dense broadcast, transpose and iota.
#pragma once

#include "sparse-mlir/Kernels/Elementwise/Map.h"
#include "sparse-mlir/Support/Scalar.h"

namespace sparse_mlir::kernels {

/// A transposition as a stack of matrices. A *row* runs along the result's last dimension, and a
/// *column* along the input's; if these are the same dimension, each matrix is one row.
struct Transposition {
  struct Dimension {
    int64_t size;
    int64_t inputStride;
    int64_t resultStride;
  };
  struct Offsets {
    int64_t input;
    int64_t result;
  };

  Dimension row;
  Dimension column;
  /// The other dimensions, the result's innermost first.
  Dimension stack[Shape::kCapacity];
  int stackRank;
  int64_t matrixCount;

  SPARSE_INLINE Offsets offsetsOf(int64_t matrix) const {
    Offsets offsets = {0, 0};
    for (int i = 0; i < stackRank; ++i) {
      int64_t index = matrix % stack[i].size;
      matrix /= stack[i].size;
      offsets.input += index * stack[i].inputStride;
      offsets.result += index * stack[i].resultStride;
    }
    return offsets;
  }
};

/// No result is empty.
struct RearrangeKernels : KernelFamily {
  static constexpr const char *kName = "rearrange";

  virtual void broadcast(Stream &stream, const TensorView &input,
                         const TensorView &result) const = 0;
  virtual void transpose(Stream &stream, Array input, const Transposition &transposition,
                         Array result) const = 0;
  virtual void iota(Stream &stream, int64_t *result, int64_t count) const = 0;
};

} // namespace sparse_mlir::kernels
