// Moving values between a pattern and one that it contains.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Kernels/Core/Selection.h"

namespace sparse_mlir::kernels {

/// A block of values for each selected position.
struct SelectedValues {
  SelectionView selection;
  void *data;
};

/// Wide, so that what a kernel is launched with has no padding.
enum class Combination : int64_t {
  Add,
  Subtract,
  /// For integers that agree wherever both sides have one.
  Either,
};

/// Both selections of a call have one size, which is not 0. Either may select nothing.
struct RealignKernels : KernelFamily {
  static constexpr const char *kName = "realign";

  /// Fills a block of `width` elements for each position; one that neither side has gets 0.
  /// `result` may be the memory of a side that selects all.
  virtual void combine(Stream &stream, Combination combination, const SelectedValues &lhs,
                       const SelectedValues &rhs, int64_t width, Array result) const = 0;
  /// Gives each side the blocks at its positions.
  virtual void split(Stream &stream, const void *blocks, int64_t blockBytes,
                     const SelectedValues &lhs, const SelectedValues &rhs) const = 0;
};

} // namespace sparse_mlir::kernels
