// Slicing and joining tensors.
#include "Ranges.h"

#include "Runtime/Ops/Reduction/Segments.h"
#include "Runtime/Plans/Reindex.h"
#include "sparse-mlir/Kernels/Selection/Copy.h"
#include "sparse-mlir/Runtime/Calls/Selection.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::CopyKernels;
using kernels::StridedCopy;

/// The copy from `part`, which is not empty, to the slices of `whole` at `range`.
StridedCopy copyInto(const Tensor &part, const Tensor &whole, int axis, const Progression &range) {
  int64_t width = part.shape().from(axis + 1).elements() * sizeOf(part.dtype());
  StridedCopy::Side from{part.array().as<char>(), range.count * width, 0};
  StridedCopy::Side to{whole.array().as<char>() + range.first * width, whole.shape()[axis] * width,
                       0};
  if (range.step == 1)
    return {from, to, 1, range.count * width};
  from.stride = width;
  to.stride = range.step * width;
  return {from, to, range.count, width};
}

void run(Context &context, const Shape &shape, int axis, std::span<const StridedCopy> copies) {
  context.kernels<CopyKernels>().copy(context.stream(), shape.slice(0, axis).elements(), copies);
}

} // namespace

Ref<Tensor> readRange(Context &context, const Tensor &x, int axis, const Progression &range) {
  if (range.count == x.shape()[axis] && range.step == 1)
    return x.reshaped(x.shape());
  Ref<Tensor> part = context.allocate(x.dtype(), withSize(x.shape(), axis, range.count));
  if (part->elements() > 0) {
    StridedCopy copy = copyInto(*part, x, axis, range);
    std::swap(copy.from, copy.to);
    run(context, x.shape(), axis, {&copy, 1});
  }
  return part;
}

Ref<Tensor> fillRange(Context &context, const Tensor &x, int axis, const Progression &range,
                      int64_t size) {
  if (x.shape()[axis] != range.count)
    fail("expected a size of ", range.count, " at axis ", axis, ", but the shape is ", x.shape());
  // A range of everything runs forwards or backwards, and so is its own inverse.
  if (range.count == size)
    return readRange(context, x, axis, range);
  Ref<Tensor> whole = context.zeros(x.dtype(), withSize(x.shape(), axis, size));
  if (x.elements() > 0) {
    StridedCopy copy = copyInto(x, *whole, axis, range);
    run(context, x.shape(), axis, {&copy, 1});
  }
  return whole;
}

void requireJoinable(const Shape &first, const Shape &part, int axis) {
  if (withSize(part, axis, first[axis]) != first)
    fail("cannot join ", first, " and ", part, " along axis ", axis);
}

void execute(const SliceRangeCall &call) {
  Progression range = Progression::ofSlice(call.size(), call.start(), call.stop(), call.step());
  call.setRange({range.first, range.count});
}

void execute(const ReadRangeCall &call) {
  const Tensor &x = call.input();
  auto axis = static_cast<int>(call.axis());
  call.setResult(readRange(call.context(), x, axis, rangeOf(call, x.shape()[axis])));
}

void execute(const FillRangeCall &call) {
  int64_t size = call.size();
  call.setResult(fillRange(call.context(), call.input(), call.axis(), rangeOf(call, size), size));
}

void execute(const AddRangeCall &call) {
  Context &context = call.context();
  const Tensor &base = call.base(), &x = call.input();
  auto axis = static_cast<int>(call.axis());
  Progression range = rangeOf(call, base.shape()[axis]);
  if (Shape expected = withSize(base.shape(), axis, range.count); x.shape() != expected)
    fail("expected the shape ", expected, " for the range, but it is ", x.shape());
  const Tensor &result = call.setResult(call.reuseOrCopy(base));
  if (x.elements() == 0)
    return;
  auto [outer, size, width] = kernels::AxisShape::around(base.shape(), axis);
  Ref<Tensor> places =
      shifted(context, {}, range.step, range.first, range.count, context.indexTypeFor(size));
  scatterAdd(context, {places->array(), outer, range.count, size, width}, x, result);
}

void execute(const JoinCall &call) {
  auto axis = static_cast<int>(call.axis());
  const Tensor &first = call.parts()[0];
  int64_t size = 0;
  for (const Tensor &part : call.parts()) {
    requireJoinable(first.shape(), part.shape(), axis);
    size = addSizes(size, part.shape()[axis]);
  }
  if (size != call.size())
    fail("expected sizes that add up to ", call.size(), ", but they add up to ", size);

  const Tensor &whole =
      call.setResult(call.context().allocate(first.dtype(), withSize(first.shape(), axis, size)));
  std::vector<StridedCopy> copies;
  for (Progression range{0, 0, 1}; const Tensor &part : call.parts()) {
    range = {range.first + range.count, part.shape()[axis], 1};
    if (part.elements() > 0)
      copies.push_back(copyInto(part, whole, axis, range));
  }
  if (!copies.empty())
    run(call.context(), first.shape(), axis, copies);
}

} // namespace sparse_mlir::runtime
