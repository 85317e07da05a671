#pragma once

#include "sparse-mlir/Kernels/Matmul/RowParts.h"

namespace sparse_mlir::kernels::cuda {

/// Where a run of entries is cut into parts; see `RowParts`. Each part is summed from 0, and the
/// sums are added in order, so this fixes every bit, with or without a list of the parts.
struct PartedRow {
  __device__ PartedRow(int first, int end, int partLength) : first(first), end(end) {
    int further = max(end - first - 1, 0) / partLength;
    doublings = 32 - __clz(min(further, RowParts::kMostParts - 1));
  }

  __device__ int partCount() const { return 1 << doublings; }

  /// Entries are loaded in aligned runs of four.
  __device__ int startOf(int part) const {
    return part == partCount() ? end
                               : max((first + ((end - first) * part >> doublings)) & -4, first);
  }

  int first, end;
  /// The logarithm of the number of parts.
  int doublings;
};

} // namespace sparse_mlir::kernels::cuda
