// Copying evenly spaced blocks, which is all that slicing and joining tensors take.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

#include <numeric>
#include <span>

namespace sparse_mlir::kernels {

/// Copies `[outer, count, width]` bytes. Strides count bytes, and may be negative.
struct StridedCopy {
  struct Side {
    char *data;
    int64_t outerStride;
    int64_t stride;
  };

  Side from;
  Side to;
  int64_t count;
  int64_t width;

  /// The widest unit, of at most 16 bytes, that every block is made of and aligned to.
  int64_t unitBytes() const {
    int64_t bits = width;
    for (const Side &side : {from, to})
      bits |= reinterpret_cast<intptr_t>(side.data) | side.outerStride | side.stride;
    return std::gcd(bits, 16);
  }
};

struct CopyKernels : KernelFamily {
  static constexpr const char *kName = "copy";

  /// No copy is empty, and no two write the same byte.
  virtual void copy(Stream &stream, int64_t outer, std::span<const StridedCopy> copies) const = 0;
};

} // namespace sparse_mlir::kernels
