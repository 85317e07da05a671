// The plans that let work run once for each row that edges point to, instead of once for each edge.
#include "Runtime/Plans/Reindex.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"
#include "sparse-mlir/Runtime/Calls/Indexing.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {
namespace {

/// The results of `plan.compact`. A null one is its operand.
class Compacted final : public Plan {
public:
  Compacted(Ref<Grouping> toUsed, Ref<Grouping> toAll)
      : toUsed(std::move(toUsed)), toAll(std::move(toAll)) {}

  int64_t bytes() const override {
    return (toUsed ? toUsed->bytes() : 0) + (toAll ? toAll->bytes() : 0);
  }

  const Ref<Grouping> toUsed, toAll;
};

int64_t lengthOf(const Grouping &grouping) {
  if (grouping.itemShape != Shape{grouping.memberCount})
    fail("this op takes only the plan of a list of items, each of which is in a group");
  return grouping.memberCount;
}

/// Each item in a group of its own. It has offsets, so that generated kernels can sum by it.
Ref<Grouping> groupApart(Context &context, int64_t count) {
  Ref<Tensor> offsets = shifted(context, {}, 1, 0, count + 1, context.indexTypeFor(count));
  auto grouping = make<Grouping>(Shape{count}, count, count, offsets, Ref<Tensor>());
  grouping->movesNothing = true;
  return grouping;
}

/// Waits for the device, to learn how many groups are used.
Ref<Compacted> compact(Context &context, const Grouping &grouping) {
  int64_t items = lengthOf(grouping);
  if (context.isCaptured() || grouping.hasDistinctKeys)
    return make<Compacted>(groupApart(context, items), Ref<Grouping>());
  const Grouping &whole = sorted(context, grouping);
  const Grouping &runs = whole.few ? *whole.few->runs : whole;
  if (items == 0 || !runs.offsets)
    return make<Compacted>(groupApart(context, items), Ref<Grouping>());

  // After the first offset, one that differs from the one before is the end of a used group.
  const auto &sorts = context.kernels<kernels::SortKernels>();
  kernels::Array offsets = runs.offsets->array();
  Selection changes = Selection::allocate(context, runs.groupCount + 1);
  sorts.selectFirsts(context.stream(), {items, items, changes.size, {}, offsets, offsets},
                     changes.view().words);
  changes.readCount(context);
  int64_t used = changes.count - 1;
  // With few repeats there is little to save, and a result on the used rows would take nearly as
  // much memory again as that on the edges.
  if (3 * used > 2 * items)
    return make<Compacted>(groupApart(context, items), Ref<Grouping>());
  if (used == grouping.groupCount)
    return make<Compacted>(Ref<Grouping>(),
                           make<Grouping>(Shape{used}, used, used, Ref<Tensor>(), Ref<Tensor>()));

  Ref<Tensor> positions = context.allocate(offsets.dtype, {changes.count + 1});
  sorts.list(context.stream(), changes.view(), positions->array());
  Ref<Tensor> starts = takeIndices(context, *runs.offsets, *positions->reshaped({changes.count}));
  Ref<Tensor> groups = shifted(context, from(positions->array(), 1), 1, -1, used, offsets.dtype);
  if (whole.few)
    groups = takeIndices(context, *whole.few->groups, *groups);
  return make<Compacted>(make<Grouping>(Shape{items}, used, items, starts, runs.order),
                         make<Grouping>(groups, grouping.groupCount));
}

/// The results of `plan.group_pairs`.
class Pairs final : public Plan {
public:
  Pairs(Ref<Grouping> toPairs, Ref<Grouping> toFirst, Ref<Grouping> toSecond)
      : toPairs(std::move(toPairs)), toFirst(std::move(toFirst)), toSecond(std::move(toSecond)) {}

  int64_t bytes() const override { return toPairs->bytes() + toFirst->bytes() + toSecond->bytes(); }

  const Ref<Grouping> toPairs, toFirst, toSecond;
};

/// The pairs are the entries of a matrix with a row for each group of `second`, so that those of
/// one such group lie together.
Ref<Pairs> groupPairs(Context &context, const Grouping &first, const Grouping &second) {
  Shape items = broadcast(Shape{lengthOf(first)}, Shape{lengthOf(second)});
  PatternArrays entries =
      PatternArrays::allocate(context, {second.groupCount, first.groupCount}, items[0]);
  auto copyKeys = [&](const Grouping &grouping, const Tensor &to) {
    Ref<Tensor> keys = broadcastTo(context, *keysOf(context, grouping), items);
    context.kernels<kernels::PatternKernels>().take(context.stream(), keys->array(), {}, items[0],
                                                    to.array());
  };
  copyKeys(second, *entries.rows);
  copyKeys(first, *entries.columns);
  auto [toPairs, pairs] = canonicalize(context, entries);
  return make<Pairs>(toPairs, make<Grouping>(pairs->columns(context), first.groupCount),
                     make<Grouping>(pairs->rows(context), second.groupCount));
}

} // namespace

void execute(const PlanCompactCall &call) {
  Context &context = call.context();
  Ref<Grouping> input = &call.input();
  Ref<Compacted> compacted = context.plans().get<Compacted>(
      {"compacted", input.get()}, [&] { return compact(context, *input); });
  call.setCount(call.setToUsed(compacted->toUsed ? compacted->toUsed : input).groupCount);
  call.setToAll(compacted->toAll ? compacted->toAll : input);
}

void execute(const PlanGroupPairsCall &call) {
  Context &context = call.context();
  const Grouping &first = call.first(), &second = call.second();
  Ref<Pairs> pairs = context.plans().get<Pairs>({"pairs", &first, &second},
                                                [&] { return groupPairs(context, first, second); });
  call.setToPairs(pairs->toPairs);
  call.setCount(call.setToFirst(pairs->toFirst).memberCount);
  call.setToSecond(pairs->toSecond);
}

} // namespace sparse_mlir::runtime
