// Patterns whose entries get new coordinates, and the helpers of the whole family.
#include "Reindex.h"

#include "Runtime/Core/BadElements.h"
#include "Runtime/Ops/Selection/Ranges.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Support/Diagonal.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::ReindexKernels;
using kernels::SparseAxis;

/// `canonicalize` for entries whose arrays may belong to another pattern too.
GroupedPattern mergeRepeats(Context &context, PatternArrays entries) {
  for (Ref<Tensor> *array : {&entries.rows, &entries.columns})
    if (const Tensor &shared = **array; !shared.isExclusive())
      *array = shifted(context, shared.array(), 1, 0, shared.elements(), shared.dtype());
  return canonicalize(context, std::move(entries));
}

} // namespace

PatternArrays entriesOf(Context &context, const Pattern &pattern, DType type) {
  return {pattern.shape(),
          {},
          withIndexType(context, *pattern.rows(context), type),
          withIndexType(context, *pattern.columns(context), type)};
}

Ref<Tensor> checkedIndex(Context &context, const Tensor &index, int64_t size, bool wraps) {
  int64_t count = index.elements();
  Ref<Tensor> checked =
      context.allocate(context.indexTypeFor(std::max(count, size)), index.shape());
  context.kernels<kernels::PatternKernels>().linearize(
      context.stream(),
      {index.array(), count, size, wraps ? -size : 0, context.check(describeBadIndex, size)}, {},
      checked->array());
  // A bad index points at place 0, which must then exist.
  if (size == 0 && count > 0)
    context.raiseFaults();
  return checked;
}

Ref<Tensor> shifted(Context &context, kernels::Array from, int64_t stride, int64_t delta,
                    int64_t count, DType type) {
  Ref<Tensor> result = context.allocate(type, {count});
  context.kernels<ReindexKernels>().shift(context.stream(), from, stride, delta, count,
                                          result->array());
  return result;
}

PatternArrays renumber(Context &context, PatternArrays entries, int axis,
                       const kernels::Renumbering &renumbering) {
  SparseAxis along = SparseAxis::of(entries.shape, axis);
  Ref<Tensor> renumbered = context.allocate(entries.columns->dtype(), entries.columns->shape());
  context.kernels<ReindexKernels>().renumber(context.stream(), entries.view(), along, renumbering,
                                             renumbered->array());
  (along.isLast() ? entries.columns : entries.rows) = renumbered;
  entries.shape[axis] = renumbering.size;
  return entries;
}

GroupedPattern scatter(Context &context, const Pattern &pattern, int axis, const Tensor &index,
                       int64_t size) {
  if (pattern.shape()[axis] != index.elements())
    fail("there are ", index.elements(), " indices, but the updates have the sparse shape ",
         pattern.shape());
  Ref<Tensor> table = checkedIndex(context, index, size);
  DType type = std::max(pattern.indexType(),
                        indexTypeFor(context, withSize(pattern.shape(), axis, size), 0));
  return mergeRepeats(context, renumber(context, entriesOf(context, pattern, type), axis,
                                        {.size = size, .table = table->array()}));
}

GroupedPattern collapse(Context &context, const Pattern &pattern, const Shape &axes) {
  return cachedWithPattern<Grouping>(context, {"collapse", &pattern, nullptr, axes}, [&] {
    Shape shape = pattern.shape();
    for (int64_t axis : axes)
      shape[static_cast<int>(axis)] = 1;
    if (pattern.nnz() == 0)
      return canonicalize(context, PatternArrays::allocate(context, shape, 0));
    PatternArrays entries = entriesOf(context, pattern, pattern.indexType());
    for (int axis = 0; axis < shape.rank(); ++axis)
      if (int64_t size = entries.shape[axis]; size != shape[axis])
        entries = renumber(context, entries, axis, {.size = 1, .step = size});
    return mergeRepeats(context, std::move(entries));
  });
}

Ref<Pattern> reshape(Context &context, Pattern &pattern, const Shape &shape) {
  if (shape == pattern.shape())
    return &pattern;
  return context.plans().get<Pattern>({"reshape", &pattern, nullptr, shape}, [&] {
    if (shape.back() == pattern.columnCount() && rowCountOf(shape) == pattern.rowCount()) {
      PatternArrays same = ownArrays(context, pattern);
      same.shape = shape;
      return same.finish();
    }
    if (shape.elements() != pattern.shape().elements())
      fail("cannot reshape the sparse shape ", pattern.shape(), " to ", shape);
    PatternArrays result = PatternArrays::allocate(context, shape, pattern.nnz());
    context.kernels<ReindexKernels>().reshape(context.stream(), pattern.withRows(context),
                                              result.view());
    return result.finish();
  });
}

PickedPattern diagonal(Context &context, Pattern &matrices, int64_t offset) {
  return cachedWithPattern<Picks>(context, {"diagonal", &matrices, nullptr, {offset}}, [&] {
    const auto &reindex = context.kernels<ReindexKernels>();
    int64_t height = matrices.shape()[matrices.rank() - 2];
    Selection onIt = Selection::allocate(context, matrices.nnz());
    reindex.selectDiagonal(context.stream(), matrices.withRows(context), height, offset,
                           onIt.view().words);
    auto [picks, kept] = filter(context, matrices, onIt);
    PatternArrays vectors =
        PatternArrays::allocate(context, diagonalShape(matrices.shape(), offset), kept->nnz());
    reindex.toVectors(context.stream(), kept->withRows(context), height, vectors.view());
    return PickedPattern{picks, vectors.finish()};
  });
}

Ref<Pattern> embed(Context &context, const Pattern &vectors, const Shape &shape, int64_t offset) {
  if (diagonalShape(shape, offset) != vectors.shape())
    fail("the diagonals of ", shape, " at offset ", offset, " have the shape ",
         diagonalShape(shape, offset), ", not ", vectors.shape());
  return context.plans().get<Pattern>({"embed", &vectors, nullptr, shape + Shape{offset}}, [&] {
    PatternArrays matrices = PatternArrays::allocate(context, shape, vectors.nnz());
    context.kernels<ReindexKernels>().toMatrices(context.stream(), vectors.withRows(context),
                                                 shape[shape.rank() - 2], offset, matrices.view());
    return matrices.finish();
  });
}

Ref<Pattern> full(Context &context, const Shape &shape) {
  static const Token &sizesAlone = *make<Token>().detach();
  return context.plans().get<Pattern>({"full", &sizesAlone, nullptr, shape}, [&] {
    if (shape.elements() == 0)
      return PatternArrays::allocate(context, shape, 0).finish();
    int64_t width = shape.back();
    DType type = context.indexTypeFor(width);
    PatternArrays row{.shape = {width},
                      .offsets = shifted(context, {}, width, 0, 2, type),
                      .columns = shifted(context, {}, 1, 0, width, type)};
    return repeat(context, *row.finish(), shape.slice(0, shape.rank() - 1));
  });
}

Ref<Pattern> members(Context &context, const Grouping &grouping) {
  return context.plans().get<Pattern>({"members", &grouping}, [&] {
    kernels::GroupingView view = grouping.view();
    Shape shape = {view.groupCount, view.itemCount};
    DType type = indexTypeFor(context, shape, view.memberCount);
    return make<Pattern>(shape, shifted(context, view.offsets, 1, 0, view.groupCount + 1, type),
                         Ref<Tensor>(), shifted(context, view.order, 1, 0, view.memberCount, type));
  });
}

} // namespace sparse_mlir::runtime
