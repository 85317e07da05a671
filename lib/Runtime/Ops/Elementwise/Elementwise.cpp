#include "sparse-mlir/Kernels/Elementwise/Elementwise.h"

#include "Runtime/Core/BadElements.h"
#include "sparse-mlir/Runtime/Calls/Elementwise.h"
#include "sparse-mlir/Runtime/Ops/Elementwise/Add.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::ElementwiseKernels;

Ref<Tensor> addInto(Context &context, const Tensor &x, const Tensor &y, Ref<Tensor> result) {
  if (result->elements() > 0)
    context.kernels<ElementwiseKernels>().add(context.stream(), x.view(), y.view(), result->view());
  return result;
}

Ref<Tensor> binaryResult(const Call &call, const Tensor &x, const Tensor &y) {
  return call.reuseOrAllocate(x.dtype(), broadcast(x.shape(), y.shape()), {&x, &y});
}

} // namespace

Ref<Tensor> add(Context &context, const Tensor &x, const Tensor &y) {
  return addInto(context, x, y, context.allocate(x.dtype(), broadcast(x.shape(), y.shape())));
}

void execute(const AddCall &call) {
  const Tensor &x = call.x(), &y = call.y();
  call.setResult(addInto(call.context(), x, y, binaryResult(call, x, y)));
}

void execute(const DivideCall &call) {
  const Tensor &x = call.x(), &y = call.y();
  const Tensor &result = call.setResult(binaryResult(call, x, y));
  if (result.elements() == 0)
    return;
  const auto &elementwise = call.kernels<ElementwiseKernels>();
  if (isInteger(y.dtype()))
    elementwise.checkDivisors(call.stream(), y.array(), y.elements(),
                              call.context().check(describeZeroDivisor));
  elementwise.divide(call.stream(), x.view(), y.view(), result.view());
}

void execute(const DivideGradCall &call) {
  const Tensor &y = call.y(), &out = call.out(), &dout = call.dout();
  Shape shape = broadcast(call.x().shape(), y.shape());
  for (const Tensor *given : {&out, &dout})
    if (given->shape() != shape)
      fail(given == &out ? "out" : "dout", " is ", given->shape(), ", but x and y broadcast to ",
           shape);

  // A buffer that dx has taken is shared, so dy cannot take it too.
  auto gradientOf = [&](const Tensor &operand) {
    return shape.elements() > 0 ? call.reuseOrAllocate(y.dtype(), operand.shape(), {&dout, &out})
                                : call.context().zeros(y.dtype(), operand.shape());
  };
  kernels::DivideGradProblem problem = {y.view(), out.view(), dout.view(), {}, {}};
  if (call.wantsDx())
    problem.dx = call.setDx(gradientOf(call.x())).view();
  if (call.wantsDy())
    problem.dy = call.setDy(gradientOf(y)).view();
  if (shape.elements() > 0 && (call.wantsDx() || call.wantsDy()))
    call.kernels<ElementwiseKernels>().divideGrad(call.stream(), problem);
}

} // namespace sparse_mlir::runtime
