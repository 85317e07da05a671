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
Scaling scaleByDiagonal(const HostPattern &pattern, Array values);

/// Brings the largest entry of each row, and then of each column, near 1. It is quick and exactly
/// undoes any scaling of the rows, but columns of very different units mislead it.
Scaling scaleByLargest(const HostPattern &pattern, Array values);

/// Leaves no entry above 2, and one near 1 in each row, all in different columns. There is no such
/// scaling if the places of the zeros alone make the matrix singular.
std::optional<Scaling> scaleByMatching(const HostPattern &pattern, Array values);

} // namespace sparse_mlir::kernels::cpu
