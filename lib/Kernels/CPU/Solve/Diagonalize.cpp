#include "sparse-mlir/Kernels/Solve/Diagonalize.h"

#include <Eigen/Eigenvalues>

namespace sparse_mlir::kernels {

bool diagonalize(int64_t size, double *matrix, double *values) {
  // Eigen's columns are our rows.
  Eigen::Map<Eigen::MatrixXd> given(matrix, size, size);
  if (!given.allFinite())
    return false;
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(given);
  given = solver.eigenvectors().rowwise().reverse();
  std::reverse_copy(solver.eigenvalues().begin(), solver.eigenvalues().end(), values);
  return solver.info() == Eigen::Success;
}

} // namespace sparse_mlir::kernels
