#include "sparse-mlir/Kernels/Elementwise/Elementwise.h"

#include "Runtime/Core/BadElements.h"
#include "sparse-mlir/Runtime/Core/Call.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::ElementwiseKernels;

Ref<Tensor> addInto(Context &context, const Tensor &x, const Tensor &y, Ref<Tensor> result) {
  if (result->elements() > 0)
    context.kernels<ElementwiseKernels>().add(context.stream(), x.view(), y.view(), result->view());
  return result;
}

Ref<Tensor> binaryResult(const Call &call) {
  return call.reuseOrAllocate(call.tensor(0).dtype(), broadcast(call.shapeOf(0), call.shapeOf(1)),
                              {0, 1});
}

} // namespace

Ref<Tensor> add(Context &context, const Tensor &x, const Tensor &y) {
  return addInto(context, x, y, context.allocate(x.dtype(), broadcast(x.shape(), y.shape())));
}

SPARSE_RUNTIME_OP(add) {
  call.setResult(0, addInto(call.context(), call.tensor(0), call.tensor(1), binaryResult(call)));
}

SPARSE_RUNTIME_OP(divide) {
  const Tensor &y = call.tensor(1);
  Ref<Tensor> result = binaryResult(call);
  if (result->elements() > 0) {
    const auto &elementwise = call.kernels<ElementwiseKernels>();
    if (isInteger(y.dtype()))
      elementwise.checkDivisors(call.stream(), y.array(), y.elements(),
                                call.context().check(describeZeroDivisor));
    elementwise.divide(call.stream(), call.tensor(0).view(), y.view(), result->view());
  }
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(divide_grad) {
  const Tensor &y = call.tensor(1);
  Shape shape = broadcast(call.shapeOf(0), y.shape());
  for (int operand : {2, 3})
    if (call.shapeOf(operand) != shape)
      fail(operand == 2 ? "out" : "dout", " is ", call.shapeOf(operand),
           ", but x and y broadcast to ", shape);

  kernels::DivideGradProblem problem = {
      y.view(), call.tensor(2).view(), call.tensor(3).view(), {}, {}};
  for (int index : {0, 1}) {
    if (!call.wants(index))
      continue;
    // A buffer that dx has taken is shared, so dy cannot take it too.
    Ref<Tensor> gradient = shape.elements() > 0
                               ? call.reuseOrAllocate(y.dtype(), call.shapeOf(index), {3, 2})
                               : call.context().zeros(y.dtype(), call.shapeOf(index));
    (index == 0 ? problem.dx : problem.dy) = gradient->view();
    call.setResult(index, gradient);
  }
  if (shape.elements() > 0 && (call.wants(0) || call.wants(1)))
    call.kernels<ElementwiseKernels>().divideGrad(call.stream(), problem);
}

} // namespace sparse_mlir::runtime
