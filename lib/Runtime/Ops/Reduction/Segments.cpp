#include "Segments.h"

#include "Runtime/Core/SizeChecks.h"
#include "sparse-mlir/Kernels/Reduction/SegmentReduce.h"
#include "sparse-mlir/Runtime/Core/Entries.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

/// Complex numbers add as twice as many real ones.
kernels::Array asReals(const Tensor &tensor) {
  return {tensor.data(), componentOf(tensor.dtype())};
}
int64_t realsPerElement(const Tensor &tensor) { return isComplex(tensor.dtype()) ? 2 : 1; }

template <class Source>
void reduceScheduled(Context &context, const Source &source, const kernels::GroupingView &segments,
                     const Tensor &values, const Tensor &result, const SegmentOptions &options) {
  if (result.elements() == 0)
    return;
  const auto &reductions = context.kernels<kernels::SegmentReduceKernels>();
  auto shape = kernels::AxisShape::around(result.shape(), options.axis);
  int64_t width = shape.inner * realsPerElement(values);
  int64_t tileSize = reductions.tileSize(segments.memberCount + shape.size, shape.outer, width);
  reductions.reduce(context.stream(),
                    {.schedule = scheduleOf(context, source, tileSize),
                     .order = segments.order,
                     .values = asReals(values),
                     .result = asReals(result),
                     .outer = shape.outer,
                     .itemCount = segments.itemCount,
                     .width = width,
                     .reducer = {options.reduction},
                     .accumulates = options.accumulates,
                     .mayHaveChunks = std::min(segments.memberCount, options.longest) >= tileSize});
}

} // namespace

Shape denseShapeOf(const Pattern &pattern, const Tensor &values) {
  checkValueCount(values.shape(), pattern.nnz());
  return values.shape().from(1);
}

void scatterAdd(Context &context, kernels::RowMap map, const Tensor &list, const Tensor &table) {
  map.width *= realsPerElement(list);
  context.kernels<kernels::GatherKernels>().scatterAdd(context.stream(), map, asReals(list),
                                                       asReals(table));
}

void reduceSegments(Context &context, const Grouping &groups, const Tensor &values,
                    const Tensor &result, const SegmentOptions &options) {
  reduceScheduled(context, groups, groups.view(), values, result, options);
}

void reduceSegments(Context &context, const Pattern &rows, const Tensor &values,
                    const Tensor &result, const SegmentOptions &options) {
  kernels::GroupingView segments{rows.nnz(), rows.rowCount(), rows.nnz(), {}, {}};
  reduceScheduled(context, rows, segments, values, result, options);
}

} // namespace sparse_mlir::runtime
