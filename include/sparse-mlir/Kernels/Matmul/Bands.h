// A *band* is a stretch of rows in which each row has the columns of the previous one, plus one.
// Stencils and other matrices with full diagonals consist of bands, and their SpMV needs no gather.
// Only the CPU has these kernels.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels {

/// A shorter band does not fill a vector with its rows.
constexpr int64_t kShortestBand = 8;
/// At least this many entries follow any band of several rows, so a kernel may read past its end.
constexpr int64_t kEntriesAfterBand = 4;

/// Patterns have offsets and 32-bit indices.
struct BandKernels : KernelFamily {
  static constexpr const char *kName = "bands";

  /// Whether most of a small sample of the entries lie in bands.
  virtual bool isBanded(const PatternView &pattern) const = 0;
  /// Writes, for each row, the length of the band that starts there: from 1 to 255.
  virtual void measure(Stream &stream, const PatternView &pattern, uint8_t *bands) const = 0;
};

} // namespace sparse_mlir::kernels
