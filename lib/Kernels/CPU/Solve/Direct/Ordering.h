// Fill-reducing orderings. Each lists the unknown that each step of the elimination removes.
#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"

namespace sparse_mlir::kernels::cpu {

/// For pivots on the diagonal: AMD.
HostVector<int32_t> orderByDegree(const HostPattern &pattern);

/// The pattern by columns, in an order that suits any choice of pivots: COLAMD.
struct OrderedColumns {
  explicit OrderedColumns(const HostPattern &pattern);

  HostVector<int32_t> order;
  /// The offsets of the columns, in that order.
  HostVector<int32_t> offsets;
  /// For each entry, its row and its place in the pattern.
  HostVector<int32_t> rows, sources;
};

} // namespace sparse_mlir::kernels::cpu
