#include "sparse-mlir/Kernels/Softmax/RowSoftmax.h"

#include "Runtime/Ops/Reduction/Segments.h"
#include "sparse-mlir/Runtime/Plans/RowWindows.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

/// Costs no memory for the rows of a pattern that has far more of them than entries. Null for
/// any other.
Ref<Grouping> storedRowsIfFew(Context &context, const Pattern &pattern) {
  constexpr int64_t kMostRowsPerEntry = 8;
  int64_t nnz = pattern.nnz();
  if (pattern.rowCount() / kMostRowsPerEntry <= nnz)
    return {};
  auto runs = context.plans().get<Grouping>({"stored rows", &pattern}, [&] {
    Ref<Tensor> offsets = context.allocate(context.indexTypeFor(nnz), {nnz + 1});
    context.kernels<kernels::GatherKernels>().findRuns(
        context.stream(), pattern.rows(context)->array(), nnz, offsets->array());
    return make<Grouping>(Shape{nnz}, nnz, nnz, offsets, Ref<Tensor>());
  });
  context.keep(runs);
  return runs;
}

/// `gradient` is null for the softmax itself.
void runRowSoftmax(const Call &call, kernels::Array gradient, std::initializer_list<int> donors) {
  const Pattern &pattern = call.pattern(0);
  const Tensor &values = call.tensor(1);
  Shape inner = denseShapeOf(pattern, values);
  Ref<Tensor> result = call.reuseOrAllocate(values.dtype(), values.shape(), donors);
  if (result->elements() > 0) {
    const auto &softmax = call.kernels<kernels::RowSoftmaxKernels>();
    int64_t tileSize = softmax.tileSize(values.dtype(), inner.elements());
    kernels::RowSoftmax problem{.schedule = {},
                                .windows = {},
                                .values = values.array(),
                                .gradient = gradient,
                                .result = result->array(),
                                .width = inner.elements(),
                                .isLog = call.flag("log"),
                                .mayHaveChunks =
                                    std::min(pattern.nnz(), pattern.columnCount()) >= tileSize};
    Context &context = call.context();
    Ref<Grouping> stored = storedRowsIfFew(context, pattern);
    if (context.device().backend().isHost())
      problem.schedule =
          stored ? scheduleOf(context, *stored, tileSize) : scheduleOf(context, pattern, tileSize);
    else
      problem.windows = windowsOf(context, pattern,
                                  stored ? *stored->offsets : *pattern.offsets(context), tileSize);
    softmax.run(call.stream(), problem);
  }
  call.setResult(0, result);
}

} // namespace

SPARSE_RUNTIME_OP(row_softmax) { runRowSoftmax(call, {}, {1}); }

SPARSE_RUNTIME_OP(row_softmax_grad) {
  if (call.shapeOf(1) != call.shapeOf(2))
    fail("the result's values have the shape ", call.shapeOf(1), ", but its gradient's have ",
         call.shapeOf(2));
  runRowSoftmax(call, call.tensor(2).array(), {2, 1});
}

} // namespace sparse_mlir::runtime
