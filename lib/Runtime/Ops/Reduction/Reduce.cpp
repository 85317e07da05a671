#include "sparse-mlir/Runtime/Core/Call.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {

using kernels::ReduceKernels;
using kernels::Reduction;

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

Reduction reductionNamed(std::string_view name) {
  if (name == "sum")
    return Reduction::Sum;
  return name == "max" ? Reduction::Max : Reduction::Min;
}

SPARSE_RUNTIME_OP(reduce_to) {
  Reduction reduction = reductionNamed(call.text("reduce", "sum"));
  call.setResult(0, reduceTo(call.context(), call.tensor(0), call.sizes(1), reduction));
}

SPARSE_RUNTIME_OP(argmax) {
  const Tensor &x = call.tensor(0);
  auto axis = static_cast<int>(call.integer("axis"));
  if (x.shape()[axis] == 0)
    fail("there is no maximum along axis ", axis, " of ", x.shape(), ", which is empty");
  Ref<Tensor> result =
      call.context().allocate(DType::I64, x.shape().slice(0, axis) + x.shape().from(axis + 1));
  if (result->elements() > 0)
    call.kernels<ReduceKernels>().argmax(call.stream(), x.array(),
                                         kernels::AxisShape::around(x.shape(), axis),
                                         result->array().as<int64_t>());
  call.setResult(0, result);
}

} // namespace sparse_mlir::runtime
