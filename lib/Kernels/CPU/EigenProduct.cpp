// Compiled once for each instruction set, with `SPARSE_EIGEN_ISA` as its name. Each copy of Eigen
// gets a namespace of its own, so that the linker cannot take one's functions for another's.
#include "BlockProduct.h"

#ifndef SPARSE_EIGEN_ISA
#define SPARSE_EIGEN_ISA Portable
#endif
#define SPARSE_PASTE(a, b) a##b
#define SPARSE_JOIN(a, b) SPARSE_PASTE(a, b)
#define Eigen SPARSE_JOIN(Eigen, SPARSE_EIGEN_ISA) // NOLINT(readability-identifier-naming)

// Room to pack a block on the stack, for kernels do not allocate.
#define EIGEN_STACK_ALLOCATION_LIMIT (1 << 20)
#define EIGEN_DONT_PARALLELIZE
#include <Eigen/Core>

namespace sparse_mlir::kernels::cpu {
namespace {

template <class Scalar>
void multiply(const BlockProduct &product) {
  using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Operand = Eigen::Map<const Matrix, Eigen::Unaligned, Eigen::OuterStride<>>;
  Operand lhs(static_cast<const Scalar *>(product.lhs), product.rows, product.depth,
              product.lhsStride);
  Operand rhs(static_cast<const Scalar *>(product.rhs), product.depth, product.columns,
              product.rhsStride);
  Eigen::Map<Matrix, Eigen::Unaligned, Eigen::OuterStride<>> result(
      static_cast<Scalar *>(product.result), product.rows, product.columns, product.resultStride);
  if (!product.accumulates)
    result.setZero();
  result.noalias() += lhs * rhs;
}

} // namespace

const EigenKernels SPARSE_JOIN(kEigen, SPARSE_EIGEN_ISA) = {multiply<float>, multiply<double>,
                                                            multiply<std::complex<float>>,
                                                            multiply<std::complex<double>>};

} // namespace sparse_mlir::kernels::cpu
