#include "Blocks.h"

#include "sparse-mlir/Kernels/Matmul/Gemm.h"
#include "sparse-mlir/Kernels/Solve/Diagonalize.h"
#include "sparse-mlir/Kernels/Solve/Multigrid.h"
#include "sparse-mlir/Runtime/Ops/Elementwise/Add.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {
namespace {

Ref<Tensor> multiply(Context &context, int64_t rows, int64_t columns, int64_t depth,
                     kernels::GemmOperand lhs, kernels::GemmOperand rhs) {
  Ref<Tensor> result = context.allocate(DType::F64, {rows, columns});
  if (result->elements() > 0)
    context.kernels<kernels::GemmKernels>().multiply(
        context.stream(), {1, rows, columns, depth, lhs, rhs, {}, result->array()});
  context.releaseScratch();
  return result;
}

} // namespace

Small Small::identity(int64_t size) {
  Small result(size, size);
  for (int64_t row = 0; row < size; ++row)
    result(row, row) = 1;
  return result;
}

Small Small::operator*(const Small &other) const {
  Small result(rows, other.columns);
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t inner = 0; inner < columns; ++inner)
      if (double factor = (*this)(row, inner); factor != 0)
        for (int64_t column = 0; column < other.columns; ++column)
          result(row, column) += factor * other(inner, column);
  return result;
}

Small Small::operator-() const {
  Small result = *this;
  for (double &element : result.elements)
    element = -element;
  return result;
}

Small Small::transposed() const {
  Small result(columns, rows);
  for (int64_t row = 0; row < rows; ++row)
    for (int64_t column = 0; column < columns; ++column)
      result(column, row) = (*this)(row, column);
  return result;
}

Small Small::part(int64_t rowCount, int64_t firstColumn, int64_t columnCount) const {
  Small result(rowCount, columnCount);
  for (int64_t row = 0; row < rowCount; ++row)
    std::copy_n(elements.data() + row * columns + firstColumn, columnCount,
                result.elements.data() + row * columnCount);
  return result;
}

double Small::normOfRow(int64_t row) const {
  double sum = 0;
  for (int64_t column = 0; column < columns; ++column)
    sum += (*this)(row, column) * (*this)(row, column);
  return std::sqrt(sum);
}

std::vector<double> Small::diagonalize() {
  std::vector<double> values(rows);
  if (!kernels::diagonalize(rows, elements.data(), values.data()))
    fail("the entries span too many orders of magnitude for 64 bits; scale the unknowns");
  return values;
}

Block Block::part(int64_t from, int64_t vectors) const {
  Block result = *this;
  result.first += from;
  result.count = vectors;
  return result;
}

Small BlockAlgebra::inner(const Block &a, const Block &b) const {
  // A GEMM reads its first factor in place, and copies the second.
  if (a.count < b.count)
    return inner(b, a).transposed();
  Small result(a.count, b.count);
  if (!result.elements.empty())
    multiply(context, a.count, b.count, a.length(), {a.data(), 0, a.length(), 1},
             {b.data(), 0, 1, b.length()})
        ->download(context, result.elements.data());
  return result;
}

std::vector<double> BlockAlgebra::dots(const Block &a, const Block &b) const {
  Small all = inner(a, b);
  std::vector<double> result(a.count);
  for (int64_t index = 0; index < a.count; ++index)
    result[index] = all(index, index);
  return result;
}

Block BlockAlgebra::combine(const Small &weights, const Block &vectors) const {
  if (weights.elements.empty())
    return context.zeros(DType::F64, {weights.rows, vectors.length()});
  Ref<Tensor> given =
      Tensor::upload(context, DType::F64, {weights.rows, weights.columns}, weights.elements.data());
  return multiply(context, weights.rows, vectors.length(), vectors.count,
                  {given->data(), 0, weights.columns, 1}, {vectors.data(), 0, vectors.length(), 1});
}

Block BlockAlgebra::addCombination(const Block &start, const Small &weights,
                                   const Block &vectors) const {
  return vectors.count == 0 ? start
                            : add(context, *start.tensor, *combine(weights, vectors).tensor);
}

Block BlockAlgebra::addMultiples(const Block &start, double sign, std::span<const double> factors,
                                 const Block &vectors) const {
  Ref<Tensor> diagonal = Tensor::upload(context, DType::F64, {vectors.count}, factors.data());
  Ref<Tensor> result = context.allocate(DType::F64, {vectors.count, vectors.length()});
  context.kernels<kernels::MultigridKernels>().update(
      context.stream(), {result->array(), vectors.count, vectors.length(), start.data(), sign,
                         diagonal->data(), vectors.data(), nullptr});
  return result;
}

void BlockAlgebra::copy(const Block &to, const Block &from) const {
  context.stream().copy(to.data(), from.data(), from.count * from.length() * sizeOf(DType::F64));
}

Ref<Tensor> BlockAlgebra::toColumns(const Block &block) const {
  Ref<Tensor> whole = block.tensor;
  if (block.count != whole->shape()[0]) {
    whole = context.allocate(DType::F64, {block.count, block.length()});
    copy(whole, block);
  }
  return transpose(context, *whole, Shape{1, 0});
}

Block BlockAlgebra::fromColumns(const Tensor &columns) const {
  return transpose(context, columns, Shape{1, 0});
}

} // namespace sparse_mlir::runtime
