// Patterns made by moving the entries of another.
#include "PatternArrays.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"
#include "sparse-mlir/Runtime/Plans/Construct.h"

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
  PatternArrays entries = PatternArrays::allocate(context, shape, pattern.nnz());
  context.kernels<PatternKernels>().permute(context.stream(), source.view(), pattern.shape(),
                                            permutation, entries.rows->array(),
                                            entries.columns->array());
  return entries;
}

Ref<Grouping> reordering(int64_t count, Ref<Tensor> order) {
  return make<Grouping>(Shape{count}, count, count, Ref<Tensor>(), std::move(order));
}

GroupedPattern buildTranspose(Context &context, Pattern &pattern, const Shape &permutation) {
  int64_t nnz = pattern.nnz();
  if (std::ranges::is_sorted(permutation))
    return {reordering(nnz, {}), &pattern};
  kernels::Stream &stream = context.stream();
  const auto &sorts = context.kernels<SortKernels>();
  PatternArrays entries;
  Ref<Tensor> order;

  // A symmetric pattern is its own transpose, and so shares all its plans with it. The test makes
  // the host wait for a GPU, which few entries do not repay, and which a capture cannot do.
  constexpr int64_t kMostUntested = 1 << 18;
  bool mayWait = context.isHost() || (nnz > kMostUntested && !context.isCaptured());
  if (mayWait && pattern.rank() == 2 && pattern.rowCount() == pattern.columnCount() &&
      affordsOffsets(pattern.rowCount(), nnz)) {
    kernels::PatternView square = pattern.withOffsets(context);
    if (!context.isHost()) {
      entries = permuted(context, pattern, permutation);
      square.rows = entries.columns->array();
    }
    order = context.allocate(pattern.indexType(), {nnz});
    if (sorts.findMirrors(stream, square, order->array()))
      return {reordering(nnz, order), &pattern};
  }
  if (!entries.columns)
    entries = permuted(context, pattern, permutation);
  kernels::PatternView view = entries.view();
  bool withOffsets = affordsOffsets(view.rowCount, nnz);
  if (!order)
    order = context.allocate(view.indexType(), {nnz});

  // Entries of one new row differ in one old dimension alone, along which they already rise. So a
  // stable sort by row is all it takes.
  PatternArrays sorted =
      PatternArrays::allocate(context, entries.shape, nnz, view.indexType(), withOffsets);
  if (withOffsets) {
    sorts.group(stream, view.rows,
                {nnz, view.rowCount, nnz, sorted.offsets->array(), order->array()}, view.columns,
                sorted.columns->array());
  } else {
    stream.copy(sorted.rows->data(), view.rows.data, sorted.rows->bytes());
    stream.copy(sorted.columns->data(), view.columns.data, sorted.columns->bytes());
    sorts.sort(stream, sorted.view(), false, order->array());
  }
  Ref<Pattern> transposed = sorted.finish();
  transposed->setRowLengthBound(transposed->columnCount());
  return {reordering(nnz, order), transposed};
}

} // namespace

GroupedPattern transpose(Context &context, Pattern &pattern, const Shape &permutation) {
  return cachedWithPattern<Grouping>(context, {"transpose", &pattern, nullptr, permutation},
                                     [&] { return buildTranspose(context, pattern, permutation); });
}

GroupedPattern transposeMatrices(Context &context, Pattern &pattern) {
  int rank = pattern.rank();
  Shape permutation;
  for (int axis = 0; axis < rank - 2; ++axis)
    permutation.append(axis);
  return transpose(context, pattern, permutation + Shape{rank - 1, rank - 2});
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
