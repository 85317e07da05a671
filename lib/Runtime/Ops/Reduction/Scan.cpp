// Running sums and products, along an axis of a tensor or the rows of a pattern.
#include "sparse-mlir/Kernels/Reduction/Scan.h"

#include "Segments.h"
#include "sparse-mlir/Runtime/Calls/Reduction.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::Lines;
using kernels::ScanKernels;

Lines linesAlong(const Tensor &x, int64_t axis) {
  return {kernels::AxisShape::around(x.shape(), static_cast<int>(axis)), {}};
}

Lines rowsOf(Context &context, const Pattern &pattern, const Tensor &values) {
  int64_t rows = pattern.rowCount();
  return {
      {rows, pattern.nnz() / std::max<int64_t>(rows, 1), denseShapeOf(pattern, values).elements()},
      pattern.offsets(context)->array()};
}

void multiply(const auto &call, const Lines &lines, const Shape &shape) {
  Context &context = call.context();
  const Tensor &result = call.setResult(context.allocate(call.input().dtype(), shape));
  if (result.elements() > 0)
    context.kernels<ScanKernels>().multiply(context.stream(), call.input().array(), lines,
                                            result.array());
}

void findCofactors(const auto &call, const Lines &lines) {
  Context &context = call.context();
  const Tensor &x = call.input();
  if (call.directions().size() > ScanKernels::kMostDirections)
    fail("a product has derivatives up to the order ", ScanKernels::kMostDirections + 1);
  std::vector<kernels::Array> directions;
  for (const Tensor &direction : call.directions()) {
    if (direction.shape() != x.shape())
      fail("a direction is ", direction.shape(), ", but the input is ", x.shape());
    directions.push_back(direction.array());
  }
  const Tensor &result = call.setResult(context.allocate(x.dtype(), x.shape()));
  if (x.elements() > 0)
    context.kernels<ScanKernels>().cofactors(context.stream(), x.array(), x.elements(), lines,
                                             directions, result.array());
}

} // namespace

void execute(const CumsumCall &call) {
  const Tensor &x = call.input();
  const Tensor &result = call.setResult(call.reuseOrAllocate(x.dtype(), x.shape(), {&x}));
  if (x.elements() > 0)
    call.kernels<ScanKernels>().cumsum(call.stream(), x.array(), linesAlong(x, call.axis()).shape,
                                       call.reverse(), result.array());
}

void execute(const ProdCall &call) {
  Shape shape = call.input().shape();
  shape[static_cast<int>(call.axis())] = 1;
  multiply(call, linesAlong(call.input(), call.axis()), shape);
}

void execute(const RowProdCall &call) {
  multiply(call, rowsOf(call.context(), call.pattern(), call.input()),
           Shape{call.pattern().rowCount()} + call.input().shape().from(1));
}

void execute(const CofactorsCall &call) {
  findCofactors(call, linesAlong(call.input(), call.axis()));
}

void execute(const RowCofactorsCall &call) {
  findCofactors(call, rowsOf(call.context(), call.pattern(), call.input()));
}

} // namespace sparse_mlir::runtime
