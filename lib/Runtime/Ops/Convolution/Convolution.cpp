// The ops that slide a window over a pattern.
#include "sparse-mlir/Kernels/Convolution/Convolution.h"

#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Plans/Neighbours.h"
#include "sparse-mlir/Kernels/Convolution/Pooling.h"
#include "sparse-mlir/Runtime/Calls/Convolution.h"
#include "sparse-mlir/Support/Words.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::ConvolutionKernels;
using kernels::PoolingKernels;

Window windowOf(const auto &call, const Pattern &grid, bool isCentred) {
  return {grid.rank() - 1,
          call.window(),
          {call.strides(), call.padding(), call.dilations(), isCentred}};
}

/// Of the convolution from a plan's sources, where it has `inputs` channels, to its targets.
kernels::Channels channelsOf(const Shape &window, const Shape &weights, int64_t inputs,
                             int64_t groups) {
  if (weights.rank() != window.rank() + 2 || weights.slice(0, window.rank()) != window)
    fail("the plan has a window of ", window, ", but the weights are ", weights);
  requireChannels(inputs, weights, groups);
  return {groups, weights[window.rank()], weights.back() / groups};
}

/// Worded for the transposed convolution, whose input these values are.
void requireOutputs(const Shape &weights, const Tensor &values) {
  if (values.shape()[1] != weights.back())
    fail("needs weights for ", counted(values.shape()[1], "input channel"),
         ", but has weights for ", weights.back());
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

void execute(const PlanWindowsCall &call) {
  Window window = windowOf(call, call.pattern(), /*isCentred=*/false);
  call.setResult(window.isPointwise() ? &call.pattern()
                                      : occupiedWindows(call.context(), call.pattern(), window));
}

void execute(const PlanNeighboursCall &call) {
  Window window = windowOf(call, call.from(), call.submanifold());
  call.setPlan(findNeighbours(call.context(), call.from(), call.to(), window));
}

void execute(const ConvolveCall &call) {
  Context &context = call.context();
  Ref<Neighbours> plan = &call.plan();
  bool isReversed = call.reverse();
  const Tensor &values = call.values(), &weights = call.weights();
  checkEntryCount(values.shape(), isReversed ? plan->targetCount : plan->sourceCount);
  DType dtype = values.dtype();
  kernels::Channels channels = channelsOf(plan->window, weights.shape(),
                                          isReversed ? kAnySize : values.shape()[1], call.groups());
  kernels::WeightView matrices{weights.data(), channels.in * channels.allOut(), channels.out,
                               channels.allOut(), 1};
  if (isReversed) {
    requireOutputs(weights.shape(), values);
    std::swap(channels.in, channels.out);
  }
  Shape shape{isReversed ? plan->sourceCount : plan->targetCount,
              Shape{channels.groups, channels.out}.elements()};
  bool isZero = values.elements() == 0 || shape.elements() == 0;
  const Tensor &result =
      call.setResult(isZero ? context.zeros(dtype, shape) : context.allocate(dtype, shape));
  if (isZero)
    return;
  if (isReversed)
    plan = transpose(context, *plan, dtype, matrices);
  const auto &convolutions = call.kernels<ConvolutionKernels>();
  if (convolutions.needsSortedTable(dtype, plan->window.elements(), channels, call.allowsTf32()))
    plan = sortedByTaps(context, *plan);
  convolutions.convolve(
      call.stream(), dtype,
      {plan->view(), channels, values.data(), matrices, result.data(), call.allowsTf32()});
}

void execute(const CorrelateCall &call) {
  const Neighbours &plan = call.plan();
  const Tensor &from = call.from(), &to = call.to();
  checkEntryCount(from.shape(), plan.sourceCount);
  checkEntryCount(to.shape(), plan.targetCount);
  Shape shape = call.shape();
  if (int rank = call.resultType().shape.rank(); shape.rank() != rank)
    fail("the result has rank ", rank, ", but the shape has ", shape.rank(), " sizes");
  kernels::Channels channels = channelsOf(plan.window, shape, from.shape()[1], call.groups());
  requireOutputs(shape, to);
  if (from.elements() == 0 || to.elements() == 0) {
    call.setResult(call.context().zeros(from.dtype(), shape));
    return;
  }
  const Tensor &result = call.setResult(call.context().allocate(from.dtype(), shape));
  call.kernels<ConvolutionKernels>().correlate(
      call.stream(), from.dtype(),
      {plan.view(), channels, from.data(), to.data(), result.data(), call.allowsTf32()});
}

void execute(const PoolMaxCall &call) {
  const Neighbours &plan = call.plan();
  const Tensor &values = call.values();
  checkEntryCount(values.shape(), plan.sourceCount);
  Shape shape{plan.targetCount, values.shape()[1]};
  const Tensor &result = call.setResult(call.context().allocate(values.dtype(), shape));
  kernels::PoolProblem problem{plan.view(), shape[1], values.data(), nullptr, result.data()};
  if (call.wantsWinners())
    problem.winners =
        call.setWinners(call.context().allocate(DType::I32, shape)).array().as<int32_t>();
  call.kernels<PoolingKernels>().findMaxima(call.stream(), values.dtype(), problem);
}

void execute(const PoolRouteCall &call) {
  Ref<Neighbours> plan = &call.plan();
  const Tensor &winners = call.winners(), &values = call.values();
  checkEntryCount(winners.shape(), plan->targetCount);
  if (call.reverse())
    plan = reversed(call.context(), *plan);
  checkEntryCount(values.shape(), plan->sourceCount);
  int64_t channels = values.shape()[1];
  if (winners.shape()[1] != channels)
    fail("the values have ", channels, " channels, but the winners have ", winners.shape()[1]);
  const Tensor &result =
      call.setResult(call.context().allocate(values.dtype(), {plan->targetCount, channels}));
  call.kernels<PoolingKernels>().route(
      call.stream(), values.dtype(),
      {plan->view(), channels, values.data(), winners.array().as<int32_t>(), result.data()},
      call.reverse());
}

void execute(const PoolMeanCall &call) {
  const Neighbours &pooling = call.plan();
  Ref<Neighbours> plan = call.reverse() ? reversed(call.context(), pooling) : &call.plan();
  const Tensor &values = call.values();
  checkEntryCount(values.shape(), plan->sourceCount);
  DType dtype = values.dtype();
  int64_t channels = values.shape()[1];
  const Tensor &result =
      call.setResult(call.context().allocate(dtype, {plan->targetCount, channels}));
  // The parts of a complex number are two channels.
  if (isComplex(dtype)) {
    dtype = dtype == DType::C32 ? DType::F32 : DType::F64;
    channels *= 2;
  }
  kernels::PoolProblem problem{plan->view(), channels, values.data(), nullptr, result.data()};
  if (call.reverse())
    call.kernels<PoolingKernels>().spreadMeans(call.stream(), dtype, problem, pooling.view());
  else
    call.kernels<PoolingKernels>().findMeans(call.stream(), dtype, problem);
}

} // namespace sparse_mlir::runtime
