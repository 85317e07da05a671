// Moving values between a pattern and a superset of it. A selection marks which entries of the
// superset the smaller pattern has.
#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"
#include "sparse-mlir/Kernels/Core/Selection.h"

namespace sparse_mlir::kernels {

/// A block of values for each selected position.
struct SelectedValues {
  SelectionView selection;
  void *data;
};

/// It has 8 bytes, so that a kernel's parameters have no padding.
enum class Combination : int64_t {
  Add,
  Subtract,
  /// Takes whichever side is present. It is for integers that are equal wherever both are.
  Either,
};

/// Both selections of a call have one size, which is not 0. Either may select nothing.
struct RealignKernels : KernelFamily {
  static constexpr const char *kName = "realign";

  /// Combines both sides into a block of `width` elements for each position; one that neither side
  /// has gets 0. `result` may alias a side that selects every position.
  virtual void combine(Stream &stream, Combination combination, const SelectedValues &lhs,
                       const SelectedValues &rhs, int64_t width, Array result) const = 0;
  /// The reverse: copies to each side the blocks at the positions that it selects.
  virtual void split(Stream &stream, const void *blocks, int64_t blockBytes,
                     const SelectedValues &lhs, const SelectedValues &rhs) const = 0;
};

} // namespace sparse_mlir::kernels
