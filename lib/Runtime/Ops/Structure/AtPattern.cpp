// Between a pattern's values and a dense tensor that broadcasts to the pattern. Each entry has a
// place in that tensor: reading is a gather by place, and reducing a sum over groups of places.
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Ops/Reduction/Segments.h"
#include "sparse-mlir/Kernels/Reduction/SegmentReduce.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Runtime/Plans/CutRows.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::GatherKernels;
using kernels::Reduction;

/// Whether the places in `shape` are the pattern's rows.
bool hasPlaceForEachRow(const Pattern &pattern, const Shape &shape) {
  return shape == pattern.shape().slice(0, pattern.rank() - 1) + Shape{1};
}

/// `shape` has more than one place.
Ref<Tensor> placesIn(Context &context, const Pattern &pattern, const Shape &shape) {
  if (shape == Shape{pattern.columnCount()}.padded(pattern.rank()))
    return pattern.columns();
  if (hasPlaceForEachRow(pattern, shape))
    return pattern.rows(context);
  return derived(context, {"places", &pattern, nullptr, shape}, [&] {
    Ref<Tensor> places = context.allocate(context.indexTypeFor(shape.elements()), {pattern.nnz()});
    context.kernels<GatherKernels>().findPlaces(context.stream(), pattern.withRows(context),
                                                pattern.shape(), shape, places->array());
    return places;
  });
}

/// From the entries to their places in `dense`, which is not empty.
kernels::RowMap mapInto(Context &context, const Pattern &pattern, const Tensor &dense) {
  Shape shape = dense.shape().slice(0, pattern.rank());
  int64_t size = shape.elements();
  kernels::Array places = size > 1 ? placesIn(context, pattern, shape)->array() : kernels::Array();
  return {places, 1, pattern.nnz(), size, dense.elements() / size};
}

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
    context.keep(groups);
    reduceSegments(context, *groups, values, *list, options);
  }
  return result;
}

} // namespace

Ref<Tensor> readAt(Context &context, const Pattern &pattern, const Tensor &dense) {
  checkReadable(dense.shape(), pattern.shape());
  Ref<Tensor> values =
      context.allocate(dense.dtype(), Shape{pattern.nnz()} + dense.shape().from(pattern.rank()));
  if (values->elements() > 0)
    context.kernels<GatherKernels>().gather(context.stream(), mapInto(context, pattern, dense),
                                            dense.array(), values->array());
  return values;
}

Ref<Tensor> densify(Context &context, const Pattern &pattern, const Tensor &values) {
  Ref<Tensor> dense =
      context.zeros(values.dtype(), pattern.shape() + denseShapeOf(pattern, values));
  if (values.elements() > 0)
    context.kernels<GatherKernels>().scatter(context.stream(), mapInto(context, pattern, *dense),
                                             values.array(), dense->array());
  return dense;
}

SPARSE_RUNTIME_OP(read_at) {
  call.setResult(0, readAt(call.context(), call.pattern(0), call.tensor(1)));
}

SPARSE_RUNTIME_OP(densify) {
  call.setResult(0, densify(call.context(), call.pattern(0), call.tensor(1)));
}

SPARSE_RUNTIME_OP(add_at) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern(0);
  const Tensor &values = call.tensor(1);
  if (Shape shape = pattern.shape() + denseShapeOf(pattern, values); shape != call.shapeOf(2))
    fail("the sparse shape ", shape, " and the dense shape ", call.shapeOf(2), " differ");
  Ref<Tensor> result = writableOperand(call, 2);
  if (values.elements() > 0)
    scatterAdd(context, mapInto(context, pattern, *result), values, *result);
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(reduce_at) {
  Reduction reduction = reductionNamed(call.text("reduce", "sum"));
  call.setResult(
      0, reduceAt(call.context(), call.pattern(0), call.tensor(1), call.sizes(2), reduction));
}

SPARSE_RUNTIME_OP(argmax_at) {
  Context &context = call.context();
  const Pattern &pattern = call.pattern(0);
  const Tensor &values = call.tensor(1);
  Shape inner = denseShapeOf(pattern, values);
  if (pattern.columnCount() == 0)
    fail("there is no maximum along a dimension of size 0");
  Ref<Tensor> result =
      context.allocate(DType::I64, pattern.shape().slice(0, pattern.rank() - 1) + inner);
  if (result->elements() > 0) {
    const auto &family = call.kernels<kernels::SegmentReduceKernels>();
    kernels::RowArgmax problem{pattern.withOffsets(context), values.array(), inner.elements(),
                               result->array().as<int64_t>()};
    if (int64_t tileSize = family.argmaxTileSize(problem.width); tileSize > 0) {
      problem.schedule = scheduleOf(context, pattern, tileSize);
      problem.cutRows = cutRowsOf(context, pattern, problem.schedule);
    }
    family.argmax(call.stream(), problem);
  }
  call.setResult(0, result);
}

} // namespace sparse_mlir::runtime
