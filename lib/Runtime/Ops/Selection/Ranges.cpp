// Slicing and joining tensors.
#include "Ranges.h"

#include "sparse-mlir/Kernels/Selection/Copy.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::CopyKernels;
using kernels::StridedCopy;

/// From `part`, which is not empty, to the slices of `whole` at `range`.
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

Progression rangeOf(const Call &call, int range, int64_t size) {
  Shape bounds = call.sizes(range);
  if (bounds.rank() != 2)
    fail("a range is 2 integers, but this one is ", bounds.rank());
  return Progression{bounds[0], bounds[1], call.integer("step")}.within(size);
}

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

SPARSE_RUNTIME_OP(slice_range) {
  Progression range =
      Progression::ofSlice(call.sizes(0)[0], call.scalar(1), call.scalar(2), call.integer("step"));
  call.setResult(0, Tensor::ofIntegers({range.first, range.count}, 1));
}

SPARSE_RUNTIME_OP(add_sizes) {
  int64_t sum = 0;
  for (int operand = 0; operand < call.operandCount(); ++operand)
    sum = addSizes(sum, call.sizes(operand)[0]);
  call.setResult(0, Tensor::ofIntegers({sum}, 0));
}

SPARSE_RUNTIME_OP(read_range) {
  const Tensor &x = call.tensor(0);
  int axis = axisOf(call);
  call.setResult(0, readRange(call.context(), x, axis, rangeOf(call, 1, x.shape()[axis])));
}

SPARSE_RUNTIME_OP(fill_range) {
  int64_t size = call.sizes(2)[0];
  call.setResult(
      0, fillRange(call.context(), call.tensor(0), axisOf(call), rangeOf(call, 1, size), size));
}

SPARSE_RUNTIME_OP(join) {
  int axis = axisOf(call);
  const Tensor &first = call.tensor(1);
  int64_t size = 0;
  for (int part = 1; part < call.operandCount(); ++part) {
    requireJoinable(first.shape(), call.shapeOf(part), axis);
    size = addSizes(size, call.shapeOf(part)[axis]);
  }
  if (size != call.scalar(0))
    fail("expected sizes that add up to ", call.scalar(0), ", but they add up to ", size);

  Ref<Tensor> whole = call.context().allocate(first.dtype(), withSize(first.shape(), axis, size));
  std::vector<StridedCopy> copies;
  Progression range{0, 0, 1};
  for (int operand = 1; operand < call.operandCount(); ++operand) {
    const Tensor &part = call.tensor(operand);
    range = {range.first + range.count, part.shape()[axis], 1};
    if (part.elements() > 0)
      copies.push_back(copyInto(part, *whole, axis, range));
  }
  if (!copies.empty())
    run(call.context(), first.shape(), axis, copies);
  call.setResult(0, whole);
}

} // namespace sparse_mlir::runtime
