// The work list of a small SpMM on a GPU, which should take a single launch. Each row is cut into
// equal *parts*, a power of two of them, and rows with more parts come first. So no row straddles a
// multiple of `mostParts`, and a block of threads can add up a row's parts by itself.
#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"

namespace sparse_mlir::kernels {

struct alignas(16) RowPart {
  int32_t row;
  int32_t first, end;
  /// In a row's first part, the number of its parts; in the others, and in a huge row, 0.
  int32_t count;
};

struct RowParts {
  static constexpr int kMostParts = 32;

  /// A row with more entries than this is *huge*: too long for one block. The list passes over it.
  SPARSE_INLINE static int longestRow(int partLength) {
    constexpr int kLongestPart = 64;
    return kMostParts * (partLength > kLongestPart ? partLength : kLongestPart);
  }

  const RowPart *parts = nullptr;
  int64_t count = 0;
  /// How many parts, at the start of the list, are less than a whole row.
  int64_t cutCount = 0;
  /// The most parts that any row has.
  int mostParts = 1;
  bool hasHugeRows = false;
};

struct RowPartKernels : KernelFamily {
  static constexpr const char *kName = "row parts";

  static int64_t roomFor(const PatternView &pattern, int64_t partLength) {
    return pattern.rowCount + 2 * pattern.nnz / partLength;
  }

  /// Writes the list into `room`, of `roomFor` parts. The pattern has 32-bit offsets. A part is
  /// longer than `partLength` only if its row is already in `kMostParts` parts.
  virtual RowParts list(Stream &stream, const PatternView &pattern, int64_t partLength,
                        RowPart *room) const = 0;
};

} // namespace sparse_mlir::kernels
