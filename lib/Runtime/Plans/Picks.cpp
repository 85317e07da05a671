#include "Picks.h"

#include "Alignment.h"
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Ops/Selection/Ranges.h"
#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Kernels/Structure/Merge.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"

namespace sparse_mlir::runtime {

int64_t Picks::count() const {
  if (const auto *range = std::get_if<Progression>(&form))
    return range->count;
  if (const auto *selection = std::get_if<Selection>(&form))
    return selection->count;
  return std::get<List>(form).sources->elements();
}

int64_t Picks::bytes() const {
  if (const auto *selection = std::get_if<Selection>(&form))
    return selection->words->bytes();
  const auto *list = std::get_if<List>(&form);
  return list ? list->sources->bytes() : 0;
}

Ref<Tensor> pick(Context &context, const Picks &picks, const Tensor &values) {
  checkValueCount(values.shape(), picks.sourceCount);
  if (const auto *range = std::get_if<Progression>(&picks.form))
    return readRange(context, values, 0, *range);
  if (const auto *selection = std::get_if<Selection>(&picks.form))
    return pack(context, *selection, values);
  Ref<Tensor> picked = context.allocate(values.dtype(), blocksLike(values, picks.count()));
  if (picked->elements() > 0)
    context.kernels<kernels::GatherKernels>().gather(
        context.stream(),
        {std::get<Picks::List>(picks.form).sources->array(), 1, picks.count(), picks.sourceCount,
         picked->elements() / picks.count()},
        values.array(), picked->array());
  return picked;
}

Ref<Tensor> unpick(Context &context, const Picks &picks, const Tensor &values) {
  checkValueCount(values.shape(), picks.count());
  if (const auto *range = std::get_if<Progression>(&picks.form))
    return fillRange(context, values, 0, *range, picks.sourceCount);
  if (const auto *selection = std::get_if<Selection>(&picks.form))
    return spread(context, *selection, values);
  const auto &list = std::get<Picks::List>(picks.form);
  if (list.mayRepeat) {
    auto group = [&] { return groupByKey(context, *list.sources, picks.sourceCount); };
    auto &bySource = context.keep(context.plans().get<Grouping>({"by source", &picks}, group));
    return groupSum(context, bySource, values);
  }
  Shape shape = blocksLike(values, picks.sourceCount);
  Ref<Tensor> result = picks.count() == picks.sourceCount ? context.allocate(values.dtype(), shape)
                                                          : context.zeros(values.dtype(), shape);
  if (values.elements() > 0)
    context.kernels<kernels::GatherKernels>().scatter(context.stream(),
                                                      {list.sources->array(), 1, picks.count(),
                                                       picks.sourceCount,
                                                       values.elements() / picks.count()},
                                                      values.array(), result->array());
  return result;
}

PickedPattern PickedPattern::inOrder(Ref<Pattern> pattern) {
  return {make<Picks>(pattern->nnz(), Progression{0, pattern->nnz(), 1}), std::move(pattern)};
}

PickedPattern PickedPattern::none(Context &context, int64_t sourceCount, const Shape &shape) {
  return {make<Picks>(sourceCount, Progression{0, 0, 1}),
          PatternArrays::allocate(context, shape, 0).finish()};
}

Ref<Tensor> listSelected(Context &context, const Selection &selection, DType type) {
  Ref<Tensor> withEnd = context.allocate(type, {selection.count + 1});
  context.kernels<kernels::SortKernels>().list(context.stream(), selection.view(),
                                               withEnd->array());
  return withEnd->reshaped({selection.count});
}

PickedPattern filter(Context &context, Pattern &pattern, Selection selection) {
  selection.readCount(context);
  if (selection.isAll())
    return PickedPattern::inOrder(&pattern);
  // Packing reads every value, and a list only those that stay.
  constexpr int64_t kEntriesForEachListed = 16;
  Picks::Form form = selection;
  if (selection.count < selection.size / kEntriesForEachListed)
    form = Picks::List{listSelected(context, selection, pattern.indexType()), false};
  auto picks = make<Picks>(pattern.nnz(), form);
  PatternArrays kept{.shape = pattern.shape(),
                     .columns = pick(context, *picks, *pattern.columns(context))};
  if (pattern.hasOffsets()) {
    kept.offsets = context.allocate(pattern.indexType(), {pattern.rowCount() + 1});
    context.kernels<kernels::MergeKernels>().mergeOffsets(
        context.stream(), pattern.offsets(context)->array(), {}, selection.view(),
        pattern.rowCount(), kept.offsets->array());
  } else {
    kept.rows = pick(context, *picks, *pattern.rows(context));
  }
  return {picks, kept.finish()};
}

} // namespace sparse_mlir::runtime
