#include "Segments.h"

#include "sparse-mlir/Kernels/Reduction/SegmentReduce.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

/// Complex numbers add as twice as many real ones.
struct RealParts {
  explicit RealParts(DType dtype) : dtype(dtype), count(isComplex(dtype) ? 2 : 1) {
    if (isComplex(dtype))
      this->dtype = dtype == DType::C32 ? DType::F32 : DType::F64;
  }

  kernels::Array of(const Tensor &tensor) const { return {tensor.data(), dtype}; }

  DType dtype;
  int64_t count;
};

template <class Source>
void reduceScheduled(Context &context, const Source &source, const kernels::GroupingView &segments,
                     const Tensor &values, const Tensor &result, const SegmentOptions &options) {
  if (result.elements() == 0)
    return;
  const auto &reductions = context.kernels<kernels::SegmentReduceKernels>();
  RealParts parts(values.dtype());
  auto shape = kernels::AxisShape::around(result.shape(), options.axis);
  int64_t width = shape.inner * parts.count;
  int64_t tileSize = reductions.tileSize(segments.memberCount + shape.size, shape.outer, width);
  reductions.reduce(context.stream(),
                    {.schedule = scheduleOf(context, source, tileSize),
                     .order = segments.order,
                     .values = parts.of(values),
                     .result = parts.of(result),
                     .outer = shape.outer,
                     .itemCount = segments.itemCount,
                     .width = width,
                     .reducer = {options.reduction},
                     .accumulates = options.accumulates,
                     .mayHaveChunks = std::min(segments.memberCount, options.longest) >= tileSize});
}

} // namespace

Shape denseShapeOf(const Pattern &pattern, const Tensor &values) {
  if (values.shape()[0] != pattern.nnz())
    fail("there are ", values.shape()[0], " values for ", pattern.nnz(), " stored entries");
  return values.shape().from(1);
}

Ref<Tensor> writableOperand(const Call &call, int index) {
  const Tensor &operand = call.tensor(index);
  Ref<Tensor> writable = call.reuseOrAllocate(operand.dtype(), operand.shape(), {index});
  if (writable->data() != operand.data())
    call.stream().copy(writable->data(), operand.data(), operand.bytes());
  return writable;
}

void scatterAdd(Context &context, kernels::RowMap map, const Tensor &list, const Tensor &table) {
  RealParts parts(list.dtype());
  map.width *= parts.count;
  context.kernels<kernels::GatherKernels>().scatterAdd(context.stream(), map, parts.of(list),
                                                       parts.of(table));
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
