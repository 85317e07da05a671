#include "SystemMatrix.h"

#include "Runtime/Ops/Matmul/Products.h"
#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Kernels/Solve/Square.h"
#include "sparse-mlir/Kernels/Spgemm/Spgemm.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

namespace sparse_mlir::runtime {

Ref<Tensor> Halo::fetch(Context &context, kernels::Array vectors, int64_t rows,
                        int64_t columns) const {
  int64_t count = sent->elements();
  Ref<Tensor> outgoing = context.allocate(vectors.dtype, {count, columns});
  context.kernels<kernels::GatherKernels>().gather(
      context.stream(), {sent->array(), 1, count, rows, columns}, vectors, outgoing->array());
  return Ranks::all().exchange(context, outgoing, plan->sent, plan->received);
}

void SystemMatrix::multiply(Context &context, const void *vectors, int64_t columns,
                            void *products) const {
  Ref<Tensor> fetched =
      halo ? halo->fetch(context, {const_cast<void *>(vectors), dtype()}, rowCount(), columns)
           : nullptr;
  int64_t width = pattern->columnCount();
  bool isBatch = pattern->rank() > 2 && rowCount() > width;
  if (rowCount() > 0)
    multiplyRows(context, *pattern,
                 {pattern->withOffsets(context),
                  values->array(),
                  {fetched ? fetched->data() : vectors, isBatch ? rowCount() : width,
                   isBatch ? width : rowCount(), isBatch ? width : 0},
                  {1, 1, columns},
                  kernels::RowReduction::Sum,
                  {},
                  products});
  context.releaseScratch();
}

SystemMatrix SystemMatrix::adjoint(Context &context) const {
  auto [grouping, transposed] = transposeMatrices(context, *pattern);
  return {transposed, conjugated(context, groupSum(context, *grouping, *values))};
}

SystemMatrix SystemMatrix::stacked(Context &context) const {
  if (pattern->rank() == 2)
    return *this;
  auto stack = [&] {
    int64_t size = pattern->columnCount();
    Ref<Tensor> columns = context.allocate(pattern->indexType(), {pattern->nnz()});
    context.kernels<kernels::ProductPatternKernels>().stackColumns(
        context.stream(), pattern->withRows(context), size, rowCount() / size, columns->array());
    return make<Pattern>(Shape{rowCount(), rowCount()}, pattern->offsets(context), nullptr,
                         columns);
  };
  return {context.plans().get<Pattern>({"block diagonal", pattern.get()}, stack), values, halo};
}

kernels::OwnRows SystemMatrix::ownRows(Context &context) const {
  kernels::PatternView view = pattern->withOffsets(context);
  return {view.offsets,  view.columns, values->array(),
          view.rowCount, view.nnz,     halo ? halo->firstOwn() : 0};
}

Ref<Tensor> conjugated(Context &context, const Ref<Tensor> &values) {
  if (!isComplex(values->dtype()))
    return values;
  Ref<Tensor> result = context.allocate(values->dtype(), values->shape());
  context.kernels<kernels::SquareKernels>().findConjugates(context.stream(), values->array(),
                                                           values->elements(), result->data());
  return result;
}

} // namespace sparse_mlir::runtime
