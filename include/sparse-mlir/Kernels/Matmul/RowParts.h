// A work list for a small product, which one launch should finish: a row is cut into a power of two
// of equal parts, and rows with more parts come first. So no row straddles a multiple of
// `mostParts`, and a block of threads can add up the parts by itself.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels {

struct alignas(16) RowPart {
  int32_t row;
  int32_t first, end;
  /// In a row's first part, how many it has; in the others 0.
  int32_t count;
};

struct RowParts {
  static constexpr int kMostParts = 32;

  /// Null if a row is too long for one block.
  const RowPart *parts = nullptr;
  int64_t count = 0;
  /// So many leading parts are not whole rows.
  int64_t cutCount = 0;
  /// Of any one row.
  int mostParts = 1;
};

struct RowPartKernels : KernelFamily {
  static constexpr const char *kName = "row parts";

  static int64_t roomFor(const PatternView &pattern, int64_t partLength) {
    return pattern.rowCount + 2 * pattern.nnz / partLength;
  }

  /// The pattern has 32-bit offsets. Only a row in `kMostParts` parts has any above `partLength`.
  virtual RowParts list(Stream &stream, const PatternView &pattern, int64_t partLength,
                        RowPart *room) const = 0;
};

} // namespace sparse_mlir::kernels
