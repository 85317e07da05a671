// Sums and extremes, of tensors and of the values at a pattern.
#include "sparse-mlir/Runtime/Ops/Reduction/Reduce.h"

#include "Runtime/Core/PatternResults.h"
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Plans/Reindex.h"
#include "Segments.h"
#include "sparse-mlir/Kernels/Reduction/SegmentReduce.h"
#include "sparse-mlir/Runtime/Calls/Reduction.h"
#include "sparse-mlir/Runtime/Ops/Structure/AtPattern.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::ReduceKernels;
using kernels::Reduction;

Ref<Tensor> reduceAt(Context &context, const Pattern &pattern, const Tensor &values,
                     const Shape &shape, Reduction reduction) {
  Shape inner = denseShapeOf(pattern, values);
  checkReadable(shape, pattern.shape());
  if (values.elements() == 0)
    return context.zeros(values.dtype(), shape + inner);
  if (shape == pattern.shape())
    return densify(context, pattern, values);
  int64_t places = shape.elements();
  if (places == 1)
    return reduceTo(context, values, Shape{1} + inner, reduction)->reshaped(shape + inner);

  Ref<Tensor> result = context.allocate(values.dtype(), shape + inner);
  Ref<Tensor> list = result->reshaped(Shape{places} + inner);
  SegmentOptions options{.reduction = reduction};
  if (hasPlaceForEachRow(pattern, shape)) {
    options.longest = pattern.columnCount();
    reduceSegments(context, pattern, values, *list, options);
  } else {
    auto group = [&] { return groupByKey(context, *placesIn(context, pattern, shape), places); };
    auto groups = context.plans().get<Grouping>({"by place", &pattern, nullptr, shape}, group);
    reduceSegments(context, context.keep(groups), values, *list, options);
  }
  return result;
}

} // namespace

Ref<Tensor> reduceTo(Context &context, const Tensor &x, const Shape &shape, Reduction reduction) {
  if (tryBroadcast(shape, x.shape()) != x.shape())
    fail("cannot reduce ", x.shape(), " to ", shape);
  if (x.elements() == 0) {
    Shape padded = shape.padded(x.rank());
    for (int axis = 0; axis < x.rank(); ++axis)
      if (reduction != Reduction::Sum && x.shape()[axis] == 0 && padded[axis] != 0)
        fail("there is no ", reduction == Reduction::Max ? "maximum" : "minimum", " along axis ",
             axis, " of ", x.shape(), ", which is empty");
    return context.zeros(x.dtype(), shape);
  }
  if (shape.elements() == x.elements())
    return x.reshaped(shape);
  Ref<Tensor> result = context.allocate(x.dtype(), shape);
  context.kernels<ReduceKernels>().reduce(context.stream(), reduction, x.view(), result->view());
  return result;
}

void execute(const ReduceToCall &call) {
  bool givesZeros = call.orZero() && call.input().elements() == 0;
  call.setResult(reduceTo(call.context(), call.input(), call.shape(),
                          givesZeros ? Reduction::Sum : reductionOf(call.reduce())));
}

void execute(const ReduceAtCall &call) {
  call.setResult(reduceAt(call.context(), call.pattern(), call.values(), call.shape(),
                          reductionOf(call.reduce())));
}

void execute(const ArgmaxCall &call) {
  const Tensor &x = call.input();
  auto axis = static_cast<int>(call.axis());
  if (x.shape()[axis] == 0)
    fail("there is no maximum along axis ", axis, " of ", x.shape(), ", which is empty");
  const Tensor &result = call.setResult(
      call.context().allocate(DType::I64, x.shape().slice(0, axis) + x.shape().from(axis + 1)));
  if (result.elements() > 0)
    call.kernels<ReduceKernels>().argmax(call.stream(), x.array(),
                                         kernels::AxisShape::around(x.shape(), axis),
                                         result.array().as<int64_t>());
}

void execute(const ArgmaxAtCall &call) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern();
  Shape inner = denseShapeOf(pattern, call.values());
  if (pattern.columnCount() == 0)
    fail("there is no maximum along a dimension of size 0");
  const Tensor &result = call.setResult(
      context.allocate(DType::I64, pattern.shape().slice(0, pattern.rank() - 1) + inner));
  if (result.elements() == 0)
    return;
  const auto &family = call.kernels<kernels::SegmentReduceKernels>();
  kernels::RowArgmax problem{pattern.withOffsets(context), call.values().array(), inner.elements(),
                             result.array().as<int64_t>()};
  if (int64_t tileSize = family.argmaxTileSize(problem.width); tileSize > 0) {
    problem.schedule = scheduleOf(context, pattern, tileSize);
    problem.cutRows = cutRowsOf(context, pattern, problem.schedule);
  }
  family.argmax(call.stream(), problem);
}

void execute(const PlanCollapseCall &call) {
  setPlanAndResult(call, collapse(call.context(), call.pattern(), Shape(call.axes())));
}

void execute(const PlanMembersCall &call) {
  call.setResult(members(call.context(), sorted(call.context(), call.plan())));
}

} // namespace sparse_mlir::runtime
