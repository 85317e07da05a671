#include "Square.h"

#include "Runtime/Core/SizeChecks.h"
#include "sparse-mlir/Kernels/Solve/Preconditioner.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

#include <sstream>

namespace sparse_mlir::runtime {
namespace {

std::string describeMember(int64_t row, int64_t size) {
  return row < size ? "" : concat(" of matrix ", row / size);
}

std::string describeEntry(int64_t place, int64_t size) {
  int64_t row = place / size;
  return concat("entry (", row % size, ", ", place % size, ")", describeMember(row, size));
}

std::string describeNotFinite(int64_t, int64_t place, int64_t size) {
  return concat("the matrix must be finite, but ", describeEntry(place, size), " is NaN or Inf");
}

std::string describeLopsided(int64_t, int64_t place, int64_t size) {
  return concat("the matrix is not symmetric (Hermitian, if complex) at ",
                describeEntry(place, size), "; store both triangles, or use lu or bicgstab");
}

std::string describeNotPositive(int64_t, int64_t place, int64_t size) {
  return concat("the matrix is not positive definite: ", describeEntry(place, size),
                " is not positive; use lu or bicgstab");
}

std::string describeEmptyRow(int64_t row, int64_t, int64_t size) {
  return concat("the matrix is singular: ", describeRow(row, size), " is empty");
}

} // namespace

void requireSquare(const Pattern &pattern) {
  if (pattern.shape()[pattern.rank() - 2] != pattern.columnCount())
    fail("the matrix must be square, but has the shape ", pattern.shape());
}

void requireRightSide(const Shape &matrices, const Tensor &rhs) {
  if (rhs.shape().slice(0, rhs.rank() - 1) != matrices.slice(0, matrices.rank() - 1))
    fail("the right side of shape ", rhs.shape(), " does not fit a matrix of shape ", matrices);
}

std::string describeRow(int64_t row, int64_t size) {
  return concat("row ", row % size, describeMember(row, size));
}

std::string describeNumber(double number) {
  std::ostringstream text;
  text.precision(2);
  text << number;
  return text.str();
}

kernels::SquareMatrices viewOf(Context &context, const Pattern &pattern, const Tensor &values) {
  kernels::SquareMatrices view{pattern.withOffsets(context), values.array()};
  view.pattern.rows = pattern.rows(context)->array();
  return view;
}

SystemMatrices::SystemMatrices(Context &context, const Pattern &pattern, const Tensor &values)
    : context_(context), pattern_(pattern), kernels_(context.kernels<kernels::SquareKernels>()) {
  requireSquare(pattern);
  checkValueCount(values.shape(), pattern.nnz());
  view_ = viewOf(context, pattern, values);
  kernels_.checkFinite(context.stream(), view_,
                       context.check(describeNotFinite, pattern.columnCount()));
}

kernels::Array SystemMatrices::mirrors() const {
  auto find = [&] {
    Ref<Tensor> images = context_.allocate(pattern_.indexType(), {pattern_.nnz()});
    if (pattern_.rank() == 2 && context_.kernels<kernels::SortKernels>().findMirrors(
                                    context_.stream(), view_.pattern, images->array()))
      return images;
    // A batch, or a pattern that is not symmetric, needs a search for each entry.
    context_.stream().setBytes(images->data(), 0xFF, images->bytes());
    kernels_.findMirrors(context_.stream(), view_.pattern, images->array());
    return images;
  };
  return derived(context_, {"entries across the diagonal", &pattern_}, find)->array();
}

void SystemMatrices::requireHermitian(double precision) const {
  // Sums are made in 32 bits or more, and rounded to a 16-bit type only once.
  constexpr double kRoundings = 128;
  double tolerance =
      precision + kRoundings * std::min<double>(precision, std::numeric_limits<float>::epsilon());
  kernels::Symmetry symmetry{mirrors(), tolerance};
  kernels_.checkHermitian(context_.stream(), view_, symmetry,
                          context_.check(describeLopsided, pattern_.columnCount()));
}

bool SystemMatrices::areHermitian() const {
  return kernels_.areHermitian(context_.stream(), view_, {mirrors(), 0});
}

Ref<Tensor> SystemMatrices::inverseDiagonal(bool mustBePositive) const {
  Ref<Tensor> inverses = context_.allocate(view_.values.dtype, {pattern_.rowCount()});
  kernels::Check check = context_.check(mustBePositive ? describeNotPositive : describeEmptyRow,
                                        pattern_.columnCount());
  context_.kernels<kernels::PreconditionerKernels>().invertDiagonal(
      context_.stream(), view_, mustBePositive, check, inverses->data());
  return inverses;
}

} // namespace sparse_mlir::runtime
