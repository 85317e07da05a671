#include "sparse-mlir/Kernels/RowSoftmax.h"

#include "Segments.h"
#include "sparse-mlir/Runtime/Chunks.h"
#include "sparse-mlir/Runtime/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

/// Costs no memory for the rows of a pattern that has far more of them than entries.
kernels::ScheduleView scheduleStoredRows(Context &context, const Pattern &pattern,
                                         int64_t tileSize) {
  constexpr int64_t kMostRowsPerEntry = 8;
  int64_t nnz = pattern.nnz();
  if (pattern.rowCount() / kMostRowsPerEntry <= nnz)
    return scheduleOf(context, pattern, tileSize);
  auto runs = context.plans().get<Grouping>({"stored rows", &pattern}, [&] {
    Ref<Tensor> offsets = context.allocate(context.indexTypeFor(nnz), {nnz + 1});
    context.kernels<kernels::GatherKernels>().findRuns(
        context.stream(), pattern.rows(context)->array(), nnz, offsets->array());
    return make<Grouping>(Shape{nnz}, nnz, nnz, offsets, Ref<Tensor>());
  });
  context.keep(runs);
  return scheduleOf(context, *runs, tileSize);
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
    Context &context = call.context();
    kernels::ScheduleView schedule = scheduleStoredRows(context, pattern, tileSize);
    bool isHost = context.device().backend().isHost();
    softmax.run(call.stream(),
                {.schedule = schedule,
                 .values = values.array(),
                 .gradient = gradient,
                 .result = result->array(),
                 .width = inner.elements(),
                 .isLog = call.flag("log"),
                 .mayHaveChunks = std::min(pattern.nnz(), pattern.columnCount()) >= tileSize,
                 .chunks = isHost ? kernels::ChunkList() : chunksOf(context, pattern, schedule)});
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
