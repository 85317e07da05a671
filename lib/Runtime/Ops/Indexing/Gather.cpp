// Moving slices along an axis: by an index, or between the items and the groups of a grouping.
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "RecentIndices.h"
#include "Runtime/Core/BadElements.h"
#include "Runtime/Ops/Reduction/Segments.h"
#include "sparse-mlir/Runtime/Calls/Indexing.h"
#include "sparse-mlir/Runtime/Ops/Reduction/Reduce.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::GatherKernels;

/// `shape` with `count` dimensions from `axis` on replaced.
Shape spliced(const Shape &shape, int axis, int count, const Shape &replacement) {
  return shape.slice(0, axis) + replacement + shape.from(axis + count);
}

/// The slices of `table` at `index`, which has `indexShape`.
Ref<Tensor> take(Context &context, const Tensor &table, int axis, kernels::Array index,
                 const Shape &indexShape, kernels::Check check = {}) {
  Ref<Tensor> list = context.allocate(table.dtype(), spliced(table.shape(), axis, 1, indexShape));
  kernels::RowMap map{index, 1, indexShape.elements(), table.shape()[axis], 0};
  if (list->elements() > 0) {
    map.outer = table.shape().slice(0, axis).elements();
    map.width = table.shape().from(axis + 1).elements();
  }
  context.kernels<GatherKernels>().gather(context.stream(), map, table.array(), list->array(),
                                          check);
  return list;
}

bool isIdentity(const Grouping &grouping) {
  return grouping.movesNothing || (!grouping.offsets && !grouping.order && !grouping.keys);
}

/// Fails unless `values` has the grouping's items at `axis`.
Shape shapeOfSums(const Grouping &grouping, const Tensor &values, int axis) {
  const Shape &shape = values.shape();
  const Shape &items = grouping.itemShape;
  int end = std::min(axis + items.rank(), shape.rank());
  if (shape.slice(axis, end) != items)
    fail("there are ", items, " indices, but the values have the shape ", shape, ", with ",
         shape.slice(axis, end), " from axis ", axis, " on");
  return spliced(shape, axis, items.rank(), {grouping.groupCount});
}

void addGroupSums(Context &context, const Grouping &grouping, const Tensor &values, int axis,
                  const Tensor &result) {
  if (values.elements() == 0 || result.elements() == 0)
    return;
  if (grouping.offsets) {
    reduceSegments(context, grouping, values, result, {.axis = axis, .accumulates = true});
    return;
  }
  auto [outer, groups, width] = kernels::AxisShape::around(result.shape(), axis);
  if (const auto &few = grouping.few) {
    // The sums start from what is there, so that they are rounded only once.
    kernels::RowMap map{few->groups->array(), outer, few->runs->groupCount, groups, width};
    Ref<Tensor> sums = take(context, result, axis, few->groups->array(), {map.count});
    addGroupSums(context, *few->runs, values, axis, *sums);
    context.kernels<GatherKernels>().scatter(context.stream(), map, sums->array(), result.array());
    return;
  }
  kernels::Array index = keysOf(context, grouping)->array();
  scatterAdd(context, {index, outer, grouping.itemShape.elements(), groups, width}, values, result);
}

} // namespace

Ref<Tensor> keysOf(Context &context, const Grouping &grouping) {
  if (grouping.keys)
    return grouping.keys;
  auto invert = [&] {
    Ref<Tensor> groups =
        context.allocate(context.indexTypeFor(grouping.groupCount), grouping.itemShape);
    if (grouping.memberCount < groups->elements())
      context.stream().setBytes(groups->data(), 0xFF, groups->bytes());
    context.kernels<GatherKernels>().findGroups(context.stream(), grouping.view(), groups->array());
    return groups;
  };
  return derived(context, {"groups of items", &grouping}, invert);
}

Ref<Tensor> groupSum(Context &context, const Grouping &plan, const Tensor &values, int axis) {
  const Grouping &grouping = sorted(context, plan);
  Shape shape = shapeOfSums(grouping, values, axis);
  if (isIdentity(grouping))
    return values.reshaped(shape);
  if (values.elements() == 0 || grouping.few) {
    Ref<Tensor> sums = context.zeros(values.dtype(), shape);
    addGroupSums(context, grouping, values, axis, *sums);
    return sums;
  }
  if (!grouping.offsets) {
    Ref<Tensor> items = values.reshaped(spliced(shape, axis, 1, {grouping.itemShape.elements()}));
    return take(context, *items, axis, grouping.order->array(), {grouping.groupCount});
  }
  Ref<Tensor> result = context.allocate(values.dtype(), shape);
  reduceSegments(context, grouping, values, *result, {.axis = axis});
  return result;
}

Ref<Tensor> groupSpread(Context &context, const Grouping &grouping, const Tensor &values,
                        int axis) {
  if (values.shape()[axis] != grouping.groupCount)
    fail("expected a size of ", grouping.groupCount, " at axis ", axis, ", but the shape is ",
         values.shape());
  const Shape &items = grouping.itemShape;
  return isIdentity(grouping)
             ? values.reshaped(spliced(values.shape(), axis, 1, items))
             : take(context, values, axis, keysOf(context, grouping)->array(), items);
}

void execute(const GatherCall &call) {
  const Tensor &x = call.input(), &index = call.index();
  auto axis = static_cast<int>(call.axis());
  if (index.note().contents) {
    // Its plan has been checked, perhaps in an earlier call, so that this one need not wait.
    Ref<Grouping> plan = groupIndex(call.context(), index, x.shape()[axis], false);
    call.setResult(groupSpread(call.context(), *plan, x, axis));
    return;
  }
  kernels::Check check = call.context().check(describeBadIndex, x.shape()[axis]);
  call.setResult(take(call.context(), x, axis, index.array(), index.shape(), check));
}

void execute(const GroupSumCall &call) {
  const Tensor &values = call.values(), *base = call.base();
  auto axis = static_cast<int>(call.axis());
  if (!base) {
    call.setResult(groupSum(call.context(), call.plan(), values, axis));
    return;
  }
  if (Shape shape = shapeOfSums(call.plan(), values, axis); shape != base->shape())
    fail("the updates add up to the shape ", shape, ", but are added to one of ", base->shape());
  addGroupSums(call.context(), sorted(call.context(), call.plan()), values, axis,
               call.setResult(call.reuseOrCopy(*base)));
}

void execute(const GroupExtremeCall &call) {
  Context &context = call.context();
  const Tensor &values = call.values();
  const Grouping &grouping = sorted(context, call.plan());
  Shape shape = shapeOfSums(grouping, values, 0);
  SegmentOptions options{.reduction = reductionOf(call.reduce())};
  if (values.elements() == 0 || (!grouping.offsets && !grouping.few)) {
    call.setResult(groupSum(context, grouping, values, 0));
  } else if (const auto &few = grouping.few) {
    Shape runs = spliced(shape, 0, 1, {few->runs->groupCount});
    Ref<Tensor> extremes = context.allocate(values.dtype(), runs);
    reduceSegments(context, *few->runs, values, *extremes, options);
    call.kernels<GatherKernels>().scatter(
        call.stream(), {few->groups->array(), 1, runs[0], shape[0], shape.from(1).elements()},
        extremes->array(), call.setResult(context.zeros(values.dtype(), shape)).array());
  } else {
    reduceSegments(context, grouping, values,
                   call.setResult(context.allocate(values.dtype(), shape)), options);
  }
}

void execute(const GroupSpreadCall &call) {
  call.setResult(groupSpread(call.context(), call.plan(), call.values(), call.axis()));
}

} // namespace sparse_mlir::runtime
