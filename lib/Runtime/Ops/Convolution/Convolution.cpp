// The ops that slide a window over a pattern.
#include "sparse-mlir/Kernels/Convolution/Convolution.h"

#include "Runtime/Plans/Neighbours.h"
#include "sparse-mlir/Kernels/Convolution/Pooling.h"
#include "sparse-mlir/Runtime/Core/Call.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::ConvolutionKernels;
using kernels::PoolingKernels;

Window windowOf(const Call &call) {
  return {call.pattern(0).rank() - 1,
          call.sizes(call.operandCount() - 1),
          {call.integers("strides"), call.integers("padding"), call.integers("dilations"),
           call.flag("submanifold")}};
}

const Tensor &valuesFor(const Call &call, int operand, int64_t entries) {
  const Tensor &values = call.tensor(operand);
  if (values.shape()[0] != entries)
    fail("the pattern has ", entries, " entries, but there are ", values.shape()[0], " values");
  return values;
}

/// Of the convolution from the plan's sources, where it has `inputs` channels, to its targets.
kernels::Channels channelsOf(const Call &call, const Shape &weights, int64_t inputs) {
  const Shape &window = call.plan<Neighbours>(0).window;
  if (weights.rank() != window.rank() + 2 || weights.slice(0, window.rank()) != window)
    fail("the plan has a window of ", window, ", but the weights are ", weights);
  int64_t groups = call.integer("groups");
  requireChannels(inputs, weights, groups);
  return {groups, weights[window.rank()], weights.back() / groups};
}

void requireOutputs(const Shape &weights, const Tensor &values) {
  if (values.shape()[1] != weights.back())
    fail("the weights ", weights, " give ", weights.back(), " channels, but the values have ",
         values.shape()[1]);
}

/// Makes `weights` those of the transposed convolution, and gives the plan for that.
Ref<Neighbours> transpose(Context &context, Neighbours &plan, DType dtype,
                          kernels::WeightView &weights) {
  std::swap(weights.inStride, weights.outStride);
  if (!plan.isSymmetric)
    return reversed(context, plan);
  int64_t lastTap = (plan.window.elements() - 1) * weights.tapStride;
  weights.data = static_cast<const char *>(weights.data) + lastTap * sizeOf(dtype);
  weights.tapStride = -weights.tapStride;
  return &plan;
}

} // namespace

SPARSE_RUNTIME_OP(plan_windows) {
  call.setResult(0, occupiedWindows(call.context(), call.pattern(0), windowOf(call)));
}

SPARSE_RUNTIME_OP(plan_neighbours) {
  call.setResult(0,
                 findNeighbours(call.context(), call.pattern(0), call.pattern(1), windowOf(call)));
}

SPARSE_RUNTIME_OP(convolve) {
  Context &context = call.context();
  Ref<Neighbours> plan = &call.plan<Neighbours>(0);
  bool isReversed = call.flag("reverse");
  const Tensor &values = valuesFor(call, 1, isReversed ? plan->targetCount : plan->sourceCount);
  const Tensor &weights = call.tensor(2);
  DType dtype = values.dtype();
  kernels::Channels channels =
      channelsOf(call, weights.shape(), isReversed ? kAnySize : values.shape()[1]);
  kernels::WeightView matrices{weights.data(), channels.in * channels.allOut(), channels.out,
                               channels.allOut(), 1};
  if (isReversed) {
    requireOutputs(weights.shape(), values);
    std::swap(channels.in, channels.out);
  }
  Shape shape{isReversed ? plan->sourceCount : plan->targetCount,
              Shape{channels.groups, channels.out}.elements()};
  if (values.elements() == 0 || shape.elements() == 0)
    return call.setResult(0, context.zeros(dtype, shape));

  Ref<Tensor> result = context.allocate(dtype, shape);
  if (isReversed)
    plan = transpose(context, *plan, dtype, matrices);
  const auto &convolutions = call.kernels<ConvolutionKernels>();
  if (convolutions.needsSortedTable(dtype, plan->window.elements(), channels))
    plan = sortedByTaps(context, *plan);
  convolutions.convolve(call.stream(), dtype,
                        {plan->view(), channels, values.data(), matrices, result->data()});
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(correlate) {
  const auto &plan = call.plan<Neighbours>(0);
  const Tensor &from = valuesFor(call, 1, plan.sourceCount);
  const Tensor &to = valuesFor(call, 2, plan.targetCount);
  Shape shape = call.sizes(3);
  if (int rank = call.resultType(0).shape.rank(); shape.rank() != rank)
    fail("the result has rank ", rank, ", but the shape has ", shape.rank(), " sizes");
  kernels::Channels channels = channelsOf(call, shape, from.shape()[1]);
  requireOutputs(shape, to);
  if (from.elements() == 0 || to.elements() == 0)
    return call.setResult(0, call.context().zeros(from.dtype(), shape));
  Ref<Tensor> result = call.context().allocate(from.dtype(), shape);
  call.kernels<ConvolutionKernels>().correlate(
      call.stream(), from.dtype(), {plan.view(), channels, from.data(), to.data(), result->data()});
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(pool_max) {
  const auto &plan = call.plan<Neighbours>(0);
  const Tensor &values = valuesFor(call, 1, plan.sourceCount);
  Shape shape{plan.targetCount, values.shape()[1]};
  Ref<Tensor> result = call.context().allocate(values.dtype(), shape);
  kernels::PoolProblem problem{plan.view(), shape[1], values.data(), nullptr, result->data()};
  if (call.wants(1)) {
    Ref<Tensor> winners = call.context().allocate(DType::I32, shape);
    problem.winners = winners->array().as<int32_t>();
    call.setResult(1, winners);
  }
  call.kernels<PoolingKernels>().findMaxima(call.stream(), values.dtype(), problem);
  call.setResult(0, result);
}

SPARSE_RUNTIME_OP(pool_route) {
  Ref<Neighbours> plan = &call.plan<Neighbours>(0);
  const Tensor &winners = valuesFor(call, 1, plan->targetCount);
  bool isReversed = call.flag("reverse");
  if (isReversed)
    plan = reversed(call.context(), *plan);
  const Tensor &values = valuesFor(call, 2, plan->sourceCount);
  int64_t channels = values.shape()[1];
  if (winners.shape()[1] != channels)
    fail("the values have ", channels, " channels, but the winners have ", winners.shape()[1]);
  Ref<Tensor> result = call.context().allocate(values.dtype(), {plan->targetCount, channels});
  call.kernels<PoolingKernels>().route(
      call.stream(), values.dtype(),
      {plan->view(), channels, values.data(), winners.array().as<int32_t>(), result->data()},
      isReversed);
  call.setResult(0, result);
}

} // namespace sparse_mlir::runtime
