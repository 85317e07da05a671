// A band is a run of rows of which each has the columns of the one before it, plus one. Stencils
// and other matrices with full diagonals consist of them. Only the CPU has this family.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels {

/// A shorter band does not fill a vector with its rows.
constexpr int64_t kShortestBand = 8;
/// So many entries follow any band of several rows, which lets a kernel read past its end.
constexpr int64_t kEntriesAfterBand = 4;

/// Patterns have offsets and 32-bit indices.
struct BandKernels : KernelFamily {
  static constexpr const char *kName = "bands";

  /// Whether most of a small sample of the entries lie in bands.
  virtual bool isBanded(const PatternView &pattern) const = 0;
  /// For each row, how many rows from it on form a band: from 1 to 255.
  virtual void measure(Stream &stream, const PatternView &pattern, uint8_t *bands) const = 0;
};

} // namespace sparse_mlir::kernels
