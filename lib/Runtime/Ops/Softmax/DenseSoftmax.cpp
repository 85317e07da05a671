#include "sparse-mlir/Kernels/Softmax/DenseSoftmax.h"

#include "Runtime/Core/BadElements.h"
#include "sparse-mlir/Runtime/Calls/Softmax.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::AxisShape;
using kernels::DenseSoftmaxKernels;

/// For `softmax` and `log_softmax`.
void softmax(const auto &call, bool log) {
  const Tensor &x = call.input();
  const Tensor &result = call.setResult(call.reuseOrAllocate(x.dtype(), x.shape(), {&x}));
  Context &context = call.context();
  if (x.elements() > 0)
    context.kernels<DenseSoftmaxKernels>().softmax(context.stream(), x.array(),
                                                   AxisShape::around(x.shape(), call.axis()), log,
                                                   result.array());
}

kernels::CrossEntropyProblem problemOf(Context &context, const Tensor &logits,
                                       const Tensor &labels) {
  int64_t rows = logits.shape()[0];
  int64_t classes = logits.shape()[1];
  if (labels.elements() != rows)
    fail("the logits are ", logits.shape(), " and need ", rows, " labels, but there are ",
         labels.elements());
  if (rows > 0 && classes == 0)
    fail("the logits are ", logits.shape(), ", so every label is outside [0, 0)");
  return {logits.array(), labels.array(), rows, classes, context.check(describeBadLabel, classes)};
}

} // namespace

void execute(const SoftmaxCall &call) { softmax(call, /*log=*/false); }

void execute(const LogSoftmaxCall &call) { softmax(call, /*log=*/true); }

void execute(const SoftmaxGradCall &call) {
  const Tensor &out = call.out(), &dout = call.dout();
  if (dout.shape() != out.shape())
    fail("the incoming gradient is ", dout.shape(), ", but the result is ", out.shape());
  const Tensor &result =
      call.setResult(call.reuseOrAllocate(out.dtype(), out.shape(), {&dout, &out}));
  if (out.elements() > 0)
    call.kernels<DenseSoftmaxKernels>().softmaxGrad(call.stream(), out.array(), dout.array(),
                                                    AxisShape::around(out.shape(), call.axis()),
                                                    call.log(), result.array());
}

void execute(const CrossEntropyCall &call) {
  auto problem = problemOf(call.context(), call.logits(), call.labels());
  const Tensor &loss = call.setResult(call.context().allocate(problem.logits.dtype, {}));
  if (problem.rows > 0)
    call.kernels<DenseSoftmaxKernels>().crossEntropy(call.stream(), problem, loss.array());
  else // The mean of nothing is NaN, which all bits set are in every float type.
    call.stream().setBytes(loss.data(), 0xFF, loss.bytes());
}

void execute(const CrossEntropyGradCall &call) {
  const Tensor &logits = call.logits();
  auto problem = problemOf(call.context(), logits, call.labels());
  const Tensor &result =
      call.setResult(call.reuseOrAllocate(logits.dtype(), logits.shape(), {&logits}));
  if (problem.rows > 0)
    call.kernels<DenseSoftmaxKernels>().crossEntropyGrad(call.stream(), problem,
                                                         call.dout().array(), result.array());
}

} // namespace sparse_mlir::runtime
