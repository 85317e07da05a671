#include "sparse-mlir/Kernels/Softmax/DenseSoftmax.h"

#include "Runtime/Core/BadElements.h"
#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::DenseSoftmaxKernels;

kernels::AxisShape axisShapeOf(const Call &call) {
  return kernels::AxisShape::around(call.tensor(0).shape(), static_cast<int>(call.integer("axis")));
}

void softmax(const Call &call, bool log) {
  const Tensor &x = call.tensor(0);
  Ref<Tensor> result = call.reuseOrAllocate(x.dtype(), x.shape(), {0});
  if (x.elements() > 0)
    call.kernels<DenseSoftmaxKernels>().softmax(call.stream(), x.array(), axisShapeOf(call), log,
                                                result->array());
  call.setResult(0, result);
}

kernels::CrossEntropyProblem crossEntropyProblemOf(const Call &call) {
  const Tensor &logits = call.tensor(0);
  const Tensor &labels = call.tensor(1);
  int64_t rows = logits.shape()[0];
  int64_t classes = logits.shape()[1];
  if (labels.elements() != rows)
    fail("the logits are ", logits.shape(), " and need ", rows, " labels, but there are ",
         labels.elements());
  if (rows > 0 && classes == 0)
    fail("the logits are ", logits.shape(), ", so every label is outside [0, 0)");
  return {logits.array(), labels.array(), rows, classes,
          call.context().check(describeBadLabel, classes)};
}

} // namespace

SPARSE_RUNTIME_OP(softmax) { softmax(call, /*log=*/false); }

SPARSE_RUNTIME_OP(log_softmax) { softmax(call, /*log=*/true); }

SPARSE_RUNTIME_OP(softmax_grad) {
  const Tensor &out = call.tensor(0);
  const Tensor &dout = call.tensor(1);
  if (dout.shape() != out.shape())
    fail("the incoming gradient is ", dout.shape(), ", but the result is ", out.shape());
  Ref<Tensor> result = call.reuseOrAllocate(out.dtype(), out.shape(), {1, 0});
  if (out.elements() > 0)
    call.kernels<DenseSoftmaxKernels>().softmaxGrad(call.stream(), out.array(), dout.array(),
                                                    axisShapeOf(call), call.flag("log"),
                                                    result->array());
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(cross_entropy) {
  kernels::CrossEntropyProblem problem = crossEntropyProblemOf(call);
  Ref<Tensor> loss = call.context().allocate(problem.logits.dtype, {});
  if (problem.rows > 0) {
    call.kernels<DenseSoftmaxKernels>().crossEntropy(call.stream(), problem, loss->array());
  } else {
    // The mean of nothing is NaN, as all bits set are in every float type.
    call.stream().setBytes(loss->data(), 0xFF, loss->bytes());
  }
  call.setResult(0, loss);
}

SPARSE_RUNTIME_OP(cross_entropy_grad) {
  kernels::CrossEntropyProblem problem = crossEntropyProblemOf(call);
  Ref<Tensor> result = call.reuseOrAllocate(problem.logits.dtype, call.shapeOf(0), {0});
  if (problem.rows > 0)
    call.kernels<DenseSoftmaxKernels>().crossEntropyGrad(call.stream(), problem,
                                                         call.tensor(2).array(), result->array());
  call.setResult(0, result);
}

} // namespace sparse_mlir::runtime
