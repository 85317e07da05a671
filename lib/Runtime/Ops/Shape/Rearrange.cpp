#include "sparse-mlir/Kernels/Shape/Rearrange.h"

#include "Runtime/Core/PatternResults.h"
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Plans/Reindex.h"
#include "sparse-mlir/Runtime/Calls/Shape.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::RearrangeKernels;
using kernels::Transposition;

/// Drops sizes of 1 and merges dimensions that stay neighbours. Nothing if no element moves.
std::optional<Transposition> planTransposition(const Shape &shape,
                                               std::span<const int64_t> permutation) {
  Shape strides = broadcastStrides(shape, shape);
  std::array<Transposition::Dimension, Shape::kCapacity> dimensions{};
  int rank = 0;
  int64_t resultStride = 1;
  for (int position = shape.rank() - 1; position >= 0; --position) {
    auto axis = static_cast<int>(permutation[position]);
    if (shape[axis] == 1)
      continue;
    if (rank > 0 && strides[axis] == dimensions[rank - 1].inputStride * dimensions[rank - 1].size)
      dimensions[rank - 1].size *= shape[axis];
    else
      dimensions[rank++] = {shape[axis], strides[axis], resultStride};
    resultStride *= shape[axis];
  }
  if (rank <= 1)
    return std::nullopt;

  Transposition transposition = {dimensions[0], {1, 1, 0}, {}, 0, 1};
  for (const Transposition::Dimension &dimension : std::span(dimensions).subspan(1, rank - 1)) {
    if (dimension.inputStride == 1) {
      transposition.column = dimension;
    } else {
      transposition.stack[transposition.stackRank++] = dimension;
      transposition.matrixCount *= dimension.size;
    }
  }
  return transposition;
}

} // namespace

Ref<Tensor> broadcastTo(Context &context, const Tensor &x, const Shape &shape) {
  checkStretches(x.shape(), shape);
  if (shape.elements() == x.elements())
    return x.reshaped(shape);
  Ref<Tensor> result = context.allocate(x.dtype(), shape);
  if (result->elements() > 0)
    context.kernels<RearrangeKernels>().broadcast(context.stream(), x.view(), result->view());
  return result;
}

Ref<Tensor> transpose(Context &context, const Tensor &x, std::span<const int64_t> permutation) {
  Shape shape;
  for (int64_t axis : permutation)
    shape.append(x.shape()[static_cast<int>(axis)]);
  std::optional<Transposition> transposition;
  if (x.elements() > 0)
    transposition = planTransposition(x.shape(), permutation);
  if (!transposition)
    return x.reshaped(shape);
  Ref<Tensor> result = context.allocate(x.dtype(), shape);
  context.kernels<RearrangeKernels>().transpose(context.stream(), x.array(), *transposition,
                                                result->array());
  return result;
}

void execute(const BroadcastCall &call) {
  call.setResult(broadcastTo(call.context(), call.input(), call.shape()));
}

void execute(const TransposeCall &call) {
  call.setResult(transpose(call.context(), call.input(), call.permutation()));
}

void execute(const IotaCall &call) {
  const Tensor &result = call.setResult(call.context().allocate(DType::I64, call.shape()));
  if (result.elements() > 0)
    call.kernels<RearrangeKernels>().iota(call.stream(), result.array().as<int64_t>(),
                                          result.elements());
}

void execute(const PlanBroadcastCall &call) {
  setPlanAndResult(call, broadcast(call.context(), call.pattern(), resultShapeOf(call)));
}

void execute(const PlanReshapeCall &call) {
  call.setResult(reshape(call.context(), call.pattern(), resultShapeOf(call)));
}

void execute(const PlanFullCall &call) {
  call.setResult(full(call.context(), resultShapeOf(call)));
}

} // namespace sparse_mlir::runtime
