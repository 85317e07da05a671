// Equilibration: estimates of the units of a system's equations and unknowns.
#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"

#include <optional>

namespace sparse_mlir::kernels::cpu {

/// Powers of two, which round nothing, to multiply the rows and the columns by. An unknown's
/// natural size is its column's scale.
struct Scaling {
  Scaling copy() const { return {{rows, rows.get_allocator()}, {columns, rows.get_allocator()}}; }

  HostVector<double> rows, columns;
};

/// Brings a full and positive diagonal near 1. It exactly undoes any scaling that is alike on both
/// sides.
Scaling scaleByDiagonal(Stream &stream, const HostPattern &pattern, Array values);

/// Brings the largest entry of each row, and then of each column, near 1. It is quick and exactly
/// undoes any scaling of the rows, but columns of very different units mislead it.
Scaling scaleByLargest(Stream &stream, const HostPattern &pattern, Array values);

/// The same on both sides, and like `scaleByDiagonal` for a positive definite matrix. Where a
/// diagonal entry is tiny, as in a saddle point, the entries to stronger unknowns come near 1.
Scaling scaleHermitian(Stream &stream, const HostPattern &pattern, Array values);

struct Matching {
  /// A different row for each column.
  HostVector<int32_t> rows;
  /// Leaves those entries near 1, and none above 2.
  Scaling scaling;
};

/// There is none if the places of the zeros alone make the matrix singular. Many scalings fit one
/// matching; a search that `isThorough` takes far longer, and finds one that wild units do not
/// sway.
std::optional<Matching> findMatching(Stream &stream, const HostPattern &pattern, Array values,
                                     bool isThorough);

} // namespace sparse_mlir::kernels::cpu
