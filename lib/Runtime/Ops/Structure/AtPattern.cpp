// The ops between a pattern's values and a dense tensor that broadcasts to the pattern. Each entry
// has a *place* in that tensor, its row-major position: reading gathers by place, writing scatters.
#include "sparse-mlir/Runtime/Ops/Structure/AtPattern.h"

#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Ops/Reduction/Segments.h"
#include "sparse-mlir/Runtime/Calls/Structure.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::GatherKernels;

/// The map from the entries to their places in `dense`, which is not empty.
kernels::RowMap mapInto(Context &context, const Pattern &pattern, const Tensor &dense) {
  Shape shape = dense.shape().slice(0, pattern.rank());
  int64_t size = shape.elements();
  kernels::Array places = size > 1 ? placesIn(context, pattern, shape)->array() : kernels::Array();
  return {places, 1, pattern.nnz(), size, dense.elements() / size};
}

} // namespace

bool hasPlaceForEachRow(const Pattern &pattern, const Shape &shape) {
  return shape == pattern.shape().slice(0, pattern.rank() - 1) + Shape{1};
}

Ref<Tensor> placesIn(Context &context, const Pattern &pattern, const Shape &shape) {
  if (shape == Shape{pattern.columnCount()}.padded(pattern.rank()))
    return pattern.columns(context);
  if (hasPlaceForEachRow(pattern, shape))
    return pattern.rows(context);
  return derived(context, {"places", &pattern, nullptr, shape}, [&] {
    Ref<Tensor> places = context.allocate(context.indexTypeFor(shape.elements()), {pattern.nnz()});
    context.kernels<GatherKernels>().findPlaces(context.stream(), pattern.withRows(context),
                                                pattern.shape(), shape, places->array());
    return places;
  });
}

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

void execute(const ReadAtCall &call) {
  call.setResult(readAt(call.context(), call.pattern(), call.dense()));
}

void execute(const DensifyCall &call) {
  call.setResult(densify(call.context(), call.pattern(), call.values()));
}

void execute(const AddAtCall &call) {
  const Pattern &pattern = call.pattern();
  const Tensor &values = call.values(), &base = call.base();
  if (Shape shape = pattern.shape() + denseShapeOf(pattern, values); shape != base.shape())
    fail("the sparse shape ", shape, " and the dense shape ", base.shape(), " differ");
  const Tensor &result = call.setResult(call.reuseOrCopy(base));
  if (values.elements() > 0)
    scatterAdd(call.context(), mapInto(call.context(), pattern, result), values, result);
}

} // namespace sparse_mlir::runtime
