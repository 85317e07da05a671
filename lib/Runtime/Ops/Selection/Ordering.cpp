// Sorting tensors by their values.
#include "sparse-mlir/Kernels/Selection/Ordering.h"

#include "Runtime/Plans/PatternArrays.h"
#include "sparse-mlir/Runtime/Calls/Selection.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::OrderingKernels;

kernels::SortedLines linesOf(const Tensor &x) { return {x.elements(), x.shape().back()}; }

} // namespace

void execute(const ArgsortCall &call) {
  const Tensor &x = call.input();
  const Tensor &positions = call.setResult(call.context().allocate(DType::I64, x.shape()));
  if (x.elements() > 0)
    call.kernels<OrderingKernels>().argsort(call.stream(), x.array(), linesOf(x), call.descending(),
                                            positions.array().as<int64_t>());
}

void execute(const PermuteCall &call) {
  const Tensor &x = call.input(), &positions = call.positions();
  if (positions.shape() != x.shape())
    fail("the positions are ", positions.shape(), ", but the values are ", x.shape());
  const Tensor &result = call.setResult(call.context().allocate(x.dtype(), x.shape()));
  if (x.elements() > 0)
    call.kernels<OrderingKernels>().permute(call.stream(), x.array(), linesOf(x),
                                            positions.array().as<int64_t>(), call.inverse(),
                                            result.array());
}

void execute(const UniqueCall &call) {
  Context &context = call.context();
  const Tensor &x = call.input();
  const Tensor &places = call.setPlaces(context.allocate(DType::I64, x.shape()));
  if (x.elements() == 0) {
    call.setDistinct(context.allocate(x.dtype(), {0}));
    return;
  }
  const auto &ordering = call.kernels<OrderingKernels>();
  auto *positions = call.stream().scratch<int64_t>(x.elements());
  Selection starts = Selection::allocate(context, x.elements());
  ordering.findRuns(call.stream(), x.array(), x.elements(), positions, starts.view().words);
  starts.readCount(context);
  const Tensor &distinct = call.setDistinct(context.allocate(x.dtype(), {starts.count}));
  ordering.listRuns(call.stream(), x.array(), positions, starts.view(), distinct.array(),
                    places.array().as<int64_t>());
}

} // namespace sparse_mlir::runtime
