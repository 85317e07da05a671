// The plans that sort an index by the places it points to, or apply it to a pattern.
#include "RecentIndices.h"
#include "Runtime/Core/PatternResults.h"
#include "Runtime/Plans/Reindex.h"
#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"
#include "sparse-mlir/Runtime/Calls/Indexing.h"

namespace sparse_mlir::runtime {
namespace {

/// Returns the permutation: where each entry came from.
Ref<Tensor> sortInPlace(Context &context, const PatternArrays &vector) {
  Ref<Tensor> order = context.allocate(vector.columns->dtype(), vector.columns->shape());
  if (order->elements() > 0)
    context.kernels<kernels::SortKernels>().sort(context.stream(), vector.view(), true,
                                                 order->array());
  return order;
}

PatternArrays vectorOf(Context &context, int64_t size, const Ref<Tensor> &columns) {
  Shape count{columns->elements()};
  return {{size}, {}, context.zeros(columns->dtype(), count), columns->reshaped(count)};
}

/// Makes a `Grouping::Few`, at a cost that does not grow with `size`. Does not wait for the device.
Ref<Grouping> groupFew(Context &context, const Ref<Tensor> &keys, int64_t size) {
  DType type = keys->dtype();
  int64_t count = keys->elements();
  Ref<Tensor> sortedKeys = context.allocate(type, {count});
  context.stream().copy(sortedKeys->data(), keys->data(), sortedKeys->bytes());
  Ref<Tensor> order = sortInPlace(context, vectorOf(context, size, sortedKeys));
  Ref<Tensor> offsets = context.allocate(type, {count + 1});
  Ref<Tensor> groups = context.allocate(type, {count});
  const auto &gathers = context.kernels<kernels::GatherKernels>();
  gathers.findRuns(context.stream(), sortedKeys->array(), count, offsets->array());
  gathers.nameRuns(context.stream(), sortedKeys->array(), count, groups->array());
  const Shape &items = keys->shape();
  auto grouping = make<Grouping>(keys, size);
  grouping->few = {make<Grouping>(items, count, count, offsets, order), groups};
  return grouping;
}

} // namespace

const Grouping &sorted(Context &context, const Grouping &grouping) {
  if (!grouping.keys || grouping.few)
    // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): a grouping is never a temporary.
    return grouping;
  return context.keep(context.plans().get<Grouping>({"sorted", &grouping}, [&] {
    return grouping.hasOffsetsOnceSorted()
               ? groupByKey(context, *grouping.keys, grouping.groupCount)
               : groupFew(context, grouping.keys, grouping.groupCount);
  }));
}

void execute(const PlanGroupCall &call) {
  call.setPlan(groupIndex(call.context(), call.index(), call.size(), call.strict()));
}

void execute(const PlanRowsCall &call) {
  Context &context = call.context();
  const auto &sorts = call.kernels<kernels::SortKernels>();
  int64_t size = call.size();
  Ref<Tensor> keys = checkedIndex(context, call.index(), size);
  int64_t count = keys->elements();
  PatternArrays sorted = vectorOf(context, size, keys);
  Ref<Tensor> order = sortInPlace(context, sorted);
  Selection firsts = Selection::allocate(context, count);
  sorts.selectFirsts(call.stream(), sorted.view(), firsts.view().words);
  firsts.readCount(context);

  Ref<Tensor> starts = context.allocate(order->dtype(), {firsts.count + 1});
  sorts.list(call.stream(), firsts.view(), starts->array());
  sorted.columns = takeIndices(context, *sorted.columns, *starts->reshaped({firsts.count}));
  sorted.rows = sorted.rows->reshaped({firsts.count});
  call.setPlan(make<Grouping>(keys->shape(), firsts.count, count, starts, order));
  call.setResult(sorted.finish());
}

void execute(const PlanGatherCall &call) {
  setPlanAndResult(call, gather(call.context(), call.pattern(), call.axis(), call.index()));
}

void execute(const PlanScatterCall &call) {
  setPlanAndResult(call,
                   scatter(call.context(), call.pattern(), call.axis(), call.index(), call.size()));
}

} // namespace sparse_mlir::runtime
