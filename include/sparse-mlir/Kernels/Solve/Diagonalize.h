#pragma once

#include <cstdint>

namespace sparse_mlir::kernels {

/// The eigenvalues of a small, dense, symmetric matrix on the host, descending. It reads the upper
/// triangle, and replaces the rows by the eigenvectors. False if the matrix is not finite.
bool diagonalize(int64_t size, double *matrix, double *values);

} // namespace sparse_mlir::kernels
