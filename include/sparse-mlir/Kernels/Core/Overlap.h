#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

#include <span>

namespace sparse_mlir::kernels {

/// A device that has this family may overlap ops which share no memory that either writes.
struct OverlapHints : KernelFamily {
  static constexpr const char *kName = "overlap";

  virtual void beginOp(Stream &stream) const = 0;
  /// The work since `beginOp` does not write to these buffers.
  virtual void endOp(Stream &stream, std::span<const void *const> readOnly) const = 0;
};

} // namespace sparse_mlir::kernels
