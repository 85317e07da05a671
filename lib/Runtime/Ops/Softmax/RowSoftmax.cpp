#include "sparse-mlir/Kernels/Softmax/RowSoftmax.h"

#include "Runtime/Ops/Reduction/Segments.h"
#include "Runtime/Plans/PatternArrays.h"
#include "Runtime/Plans/ViewPlan.h"
#include "sparse-mlir/Runtime/Calls/Softmax.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

/// The rows that have entries, for a hypersparse pattern; null for any other. Valid until the
/// current op ends.
const Grouping *storedRowsIfFew(Context &context, const Pattern &pattern) {
  int64_t nnz = pattern.nnz();
  if (affordsOffsets(pattern.rowCount(), nnz))
    return nullptr;
  auto runs = context.plans().get<Grouping>({"stored rows", &pattern}, [&] {
    Ref<Tensor> offsets = context.allocate(context.indexTypeFor(nnz), {nnz + 1});
    context.kernels<kernels::GatherKernels>().findRuns(
        context.stream(), pattern.rows(context)->array(), nnz, offsets->array());
    return make<Grouping>(Shape{nnz}, nnz, nnz, offsets, Ref<Tensor>());
  });
  return &context.keep(runs);
}

/// `offsets` bound the rows of `pattern`, with or without the empty ones. Cached, and valid until
/// the current op ends.
kernels::RowWindows windowsOf(Context &context, const Pattern &pattern, const Tensor &offsets,
                              int64_t windowSize) {
  using kernels::RowWindows;
  PlanKey key{"row windows", &pattern, nullptr, {windowSize}};
  return cachedView<RowWindows>(context, key, [&](PlanArrays &arrays) {
    constexpr int64_t kWordBits = 32;
    int64_t nnz = pattern.nnz();
    int64_t mostParts = RowWindows::mostParts(nnz, windowSize);
    RowWindows windows{};
    windows.windows = arrays.allocate<kernels::Window>(context, 3 * mostParts);
    windows.ends = arrays.zeros<uint32_t>(context, ceilDiv(nnz + windowSize, kWordBits));
    windows.parts = arrays.allocate<kernels::LongRowPart>(context, 2 * mostParts) + mostParts;
    context.kernels<kernels::RowWindowKernels>().find(
        context.stream(), offsets.array(), offsets.elements() - 1, nnz, windowSize, windows);
    return windows;
  });
}

/// `gradient` is null for the softmax itself.
void rowSoftmax(Context &context, const Pattern &pattern, const Tensor &values,
                kernels::Array gradient, bool isLog, const Tensor &result) {
  Shape inner = denseShapeOf(pattern, values);
  if (result.elements() == 0)
    return;
  const auto &softmax = context.kernels<kernels::RowSoftmaxKernels>();
  int64_t tileSize = softmax.tileSize(values.dtype(), inner.elements());
  kernels::RowSoftmax problem{.schedule = {},
                              .windows = {},
                              .values = values.array(),
                              .gradient = gradient,
                              .result = result.array(),
                              .width = inner.elements(),
                              .isLog = isLog,
                              .mayHaveChunks =
                                  std::min(pattern.nnz(), pattern.columnCount()) >= tileSize};
  const Grouping *stored = storedRowsIfFew(context, pattern);
  if (context.isHost())
    problem.schedule =
        stored ? scheduleOf(context, *stored, tileSize) : scheduleOf(context, pattern, tileSize);
  else
    problem.windows = windowsOf(context, pattern,
                                stored ? *stored->offsets : *pattern.offsets(context), tileSize);
  softmax.run(context.stream(), problem);
}

} // namespace

void execute(const RowSoftmaxCall &call) {
  const Tensor &values = call.values();
  rowSoftmax(call.context(), call.pattern(), values, {}, call.log(),
             call.setResult(call.reuseOrAllocate(values.dtype(), values.shape(), {&values})));
}

void execute(const RowSoftmaxGradCall &call) {
  const Tensor &out = call.out(), &dout = call.dout();
  if (out.shape() != dout.shape())
    fail("the result's values have the shape ", out.shape(), ", but its gradient's have ",
         dout.shape());
  rowSoftmax(call.context(), call.pattern(), out, dout.array(), call.log(),
             call.setResult(call.reuseOrAllocate(out.dtype(), out.shape(), {&dout, &out})));
}

} // namespace sparse_mlir::runtime
