#include "sparse-mlir/Kernels/Normalization/LayerNorm.h"

#include "sparse-mlir/Kernels/Reduction/Reduce.h"
#include "sparse-mlir/Runtime/Calls/Normalization.h"
#include "sparse-mlir/Support/Arithmetic.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::LayerNormKernels;

void requireWidth(const Tensor &input, const Tensor &vector, const char *what) {
  if (vector.elements() != input.shape().back())
    fail("the input is ", input.shape(), ", but the ", what, " has ", vector.elements(),
         " elements");
}

kernels::LayerNormProblem problemOf(const auto &call) {
  const Tensor &input = call.input();
  requireWidth(input, call.scale(), "scale");
  return {input.array(), call.scale().array(), input.shape().slice(0, input.rank() - 1).elements(),
          input.shape().back(), call.epsilon()};
}

} // namespace

void execute(const LayerNormCall &call) {
  const Tensor &input = call.input();
  kernels::LayerNormProblem problem = problemOf(call);
  requireWidth(input, call.bias(), "bias");
  const Tensor &result =
      call.setResult(call.reuseOrAllocate(input.dtype(), input.shape(), {&input}));
  if (input.elements() > 0)
    call.kernels<LayerNormKernels>().normalize(call.stream(), problem, call.bias().array(),
                                               result.array());
}

void execute(const LayerNormGradCall &call) {
  Context &context = call.context();
  const Tensor &input = call.input(), &dout = call.dout();
  if (dout.shape() != input.shape())
    fail("the incoming gradient is ", dout.shape(), ", but the input is ", input.shape());
  kernels::LayerNormProblem problem = problemOf(call);
  DType dtype = input.dtype();
  if (input.elements() == 0) {
    call.setDinput(context.allocate(dtype, input.shape()));
    call.setDscale(context.zeros(dtype, {problem.width}));
    call.setDbias(context.zeros(dtype, {problem.width}));
    return;
  }

  const auto &family = call.kernels<LayerNormKernels>();
  kernels::LayerNormGradients gradients{{}, family.batchRows(problem), {}, {}};
  if (call.wantsDinput())
    gradients.dinput =
        call.setDinput(call.reuseOrAllocate(dtype, input.shape(), {&dout, &input})).array();
  Shape batches = {ceilDiv(problem.rows, gradients.batchRows), problem.width};
  if (call.wantsDscale() || call.wantsDbias())
    for (kernels::Array *sums : {&gradients.scaleSums, &gradients.biasSums})
      *sums = context.keep(context.allocate(accumulatorOf(dtype), batches)).array();
  family.differentiate(call.stream(), problem, dout.array(), gradients);

  auto total = [&](kernels::Array sums) {
    Ref<Tensor> result = context.allocate(dtype, {problem.width});
    call.kernels<kernels::ReduceKernels>().reduce(call.stream(), kernels::Reduction::Sum,
                                                  {sums, batches}, result->view());
    return result;
  };
  if (call.wantsDscale())
    call.setDscale(total(gradients.scaleSums));
  if (call.wantsDbias())
    call.setDbias(total(gradients.biasSums));
}

} // namespace sparse_mlir::runtime
