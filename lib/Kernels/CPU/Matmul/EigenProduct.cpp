#include "BlockProduct.h"

#include <Eigen/Core>

namespace sparse_mlir::kernels::cpu {
namespace {

template <class Scalar>
void multiply(const BlockProduct &product) {
  using Matrix = Eigen::Matrix<Scalar, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;
  using Operand = Eigen::Map<const Matrix, Eigen::Unaligned, Eigen::OuterStride<>>;
  Operand lhs(static_cast<const Scalar *>(product.lhs.data), product.rows, product.depth,
              product.lhs.rowStride);
  Operand rhs(static_cast<const Scalar *>(product.rhs.data), product.depth, product.columns,
              product.rhs.rowStride);
  Eigen::Map<Matrix, Eigen::Unaligned, Eigen::OuterStride<>> result(
      static_cast<Scalar *>(product.result), product.rows, product.columns, product.resultStride);
  // With `noalias`, Eigen may add to the result term by term.
  if (product.accumulates)
    result += lhs * rhs;
  else
    result.noalias() = lhs * rhs;
}

} // namespace

BlockKernel eigenKernel(DType dtype) {
  if (isComplex(dtype))
    return {dtype == DType::C32 ? multiply<std::complex<float>> : multiply<std::complex<double>>,
            false};
  return {dtype == DType::F32 ? multiply<float> : multiply<double>, false};
}

} // namespace sparse_mlir::kernels::cpu
