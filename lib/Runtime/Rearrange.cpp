// Patterns made by moving the entries of another.
#include "PatternForms.h"
#include "sparse-mlir/Kernels/Patterns.h"
#include "sparse-mlir/Kernels/Sort.h"
#include "sparse-mlir/Runtime/Construct.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::PatternKernels;
using kernels::SortKernels;

/// The rows and columns that the entries get, in their present order.
PatternArrays permuted(Context &context, const Pattern &pattern, const Shape &permutation) {
  Shape shape;
  for (int64_t axis : permutation)
    shape.append(pattern.shape()[static_cast<int>(axis)]);
  PatternArrays source = PatternArrays::of(context, pattern, pattern.indexType(), false);
  if (pattern.rank() == 2)
    return {shape, {}, source.columns, source.rows};
  PatternArrays entries = PatternArrays::allocate(
      context, shape, pattern.nnz(), indexTypeFor(context, shape, pattern.nnz()), false);
  context.kernels<PatternKernels>().permute(context.stream(), source.view(), pattern.shape(),
                                            permutation, entries.rows->array(),
                                            entries.columns->array());
  return entries;
}

/// Entries of one new row differ in one old dimension alone, along which they already rise. So a
/// stable sort by row is all it takes.
GroupedPattern buildTranspose(Context &context, Pattern &pattern, const Shape &permutation) {
  PatternArrays entries = permuted(context, pattern, permutation);
  kernels::PatternView view = entries.view();
  kernels::Stream &stream = context.stream();
  int64_t nnz = view.nnz;
  constexpr int64_t kMostRowsPerEntry = 8;
  bool withOffsets = view.rowCount / kMostRowsPerEntry <= nnz;
  PatternArrays sorted =
      PatternArrays::allocate(context, entries.shape, nnz, view.indexType(), withOffsets);
  Ref<Tensor> order = context.allocate(view.indexType(), {nnz});
  const auto &sorts = context.kernels<SortKernels>();
  if (withOffsets) {
    sorts.group(stream, view.rows,
                {nnz, view.rowCount, nnz, sorted.offsets->array(), order->array()}, view.columns,
                sorted.columns->array());
  } else {
    stream.copy(sorted.rows->data(), view.rows.data, sorted.rows->bytes());
    stream.copy(sorted.columns->data(), view.columns.data, sorted.columns->bytes());
    sorts.sort(stream, sorted.view(), false, order->array());
  }
  // A symmetric pattern then shares all its plans with its transpose.
  Ref<Pattern> result = sorted.finish();
  if (areEqual(context, pattern, *result))
    result = &pattern;
  return {make<Grouping>(Shape{nnz}, nnz, nnz, Ref<Tensor>(), order), result};
}

} // namespace

GroupedPattern transpose(Context &context, Pattern &pattern, const Shape &permutation) {
  PlanKey orderKey{"transposing order", &pattern, nullptr, permutation};
  PlanKey patternKey{"transpose", &pattern, nullptr, permutation};
  Ref<Structure> order = context.plans().find(orderKey);
  Ref<Structure> result = context.plans().find(patternKey);
  if (order && result)
    return {static_cast<Grouping *>(order.get()), static_cast<Pattern *>(result.get())};
  int64_t nnz = pattern.nnz();
  GroupedPattern built =
      std::ranges::is_sorted(permutation)
          ? GroupedPattern{make<Grouping>(Shape{nnz}, nnz, nnz, Ref<Tensor>(), Ref<Tensor>()),
                           &pattern}
          : buildTranspose(context, pattern, permutation);
  context.plans().insert(orderKey, built.grouping);
  context.plans().insert(patternKey, built.pattern);
  return built;
}

Ref<Pattern> repeat(Context &context, Pattern &pattern, const Shape &batch) {
  if (batch.rank() == 0)
    return &pattern;
  return context.plans().get<Pattern>({"repeat", &pattern, nullptr, batch}, [&] {
    Shape shape = batch + pattern.shape();
    int64_t nnz = (batch + Shape{pattern.nnz()}).elements();
    bool withOffsets = pattern.hasOffsets() && rowCountOf(shape) <= nnz;
    PatternArrays result = PatternArrays::allocate(context, shape, nnz,
                                                   indexTypeFor(context, shape, nnz), withOffsets);
    PatternArrays source = PatternArrays::of(context, pattern, pattern.indexType(), withOffsets);
    context.kernels<PatternKernels>().repeat(context.stream(), source.view(), result.view());
    return result.finish();
  });
}

} // namespace sparse_mlir::runtime
