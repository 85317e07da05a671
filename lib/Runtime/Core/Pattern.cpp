#include "sparse-mlir/Runtime/Core/Pattern.h"

#include "Runtime/Plans/PatternArrays.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Kernels/Structure/Ranges.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

namespace sparse_mlir::runtime {

using kernels::PatternKernels;

Ref<Tensor> Pattern::columns(Context &context) const {
  if (columns_)
    return columns_;
  return derived(context, {"columns", this}, [&] {
    Ref<Tensor> listed = context.allocate(indexType(), {nnz_});
    context.kernels<kernels::RangeKernels>().listColumns(context.stream(), ranges(),
                                                         offsets_->array(), nnz_, listed->array());
    return listed;
  });
}

kernels::RowRanges Pattern::ranges() const {
  return {rowCount_, ranges_ ? ranges_->shape()[1] : 0,
          arrayOf(ranges_).as<kernels::ColumnRange>()};
}

int64_t Pattern::bytes() const {
  int64_t total = 0;
  for (const Tensor *array : {offsets_.get(), rows_.get(), columns_.get(), ranges_.get()})
    total += array ? array->bytes() : 0;
  return total;
}

Ref<Tensor> Pattern::offsets(Context &context) const {
  if (offsets_)
    return offsets_;
  return derived(context, {"offsets", this}, [&] {
    // The largest row count leaves no room for one more, but fails for lack of memory as it is.
    int64_t count = std::max(rowCount_, rowCount_ + 1);
    PatternArrays arrays{shape_, context.allocate(indexType(), {count}), rows_, columns_};
    context.kernels<PatternKernels>().deriveOffsets(context.stream(), arrays.view());
    return arrays.offsets;
  });
}

Ref<Tensor> Pattern::rows(Context &context) const {
  if (rows_)
    return rows_;
  return derived(context, {"rows", this},
                 [&] { return PatternArrays::of(context, *this, indexType(), false).rows; });
}

kernels::PatternView Pattern::withOffsets(Context &context) const {
  return {
      rowCount_, columnCount(), nnz(), offsets(context)->array(), {}, columns(context)->array()};
}

kernels::PatternView Pattern::withRows(Context &context) const {
  return {rowCount_, columnCount(), nnz(), {}, rows(context)->array(), columns(context)->array()};
}

Shape shapeOf(const Object &object) {
  if (object.kind() == Object::Kind::Tensor)
    return static_cast<const Tensor &>(object).shape();
  if (object.kind() == Object::Kind::Pattern)
    return static_cast<const Pattern &>(object).shape();
  return static_cast<const Sparse &>(object).shape();
}

} // namespace sparse_mlir::runtime
