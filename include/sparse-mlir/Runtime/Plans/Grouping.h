#pragma once

#include "sparse-mlir/Kernels/Core/Indices.h"
#include "sparse-mlir/Runtime/Core/PlanCache.h"
#include "sparse-mlir/Runtime/Core/Tensor.h"
#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::runtime {

/// The plan that turns a scatter into a gather: for each place written, the items that go there.
/// See `kernels::GroupingView`.
class Grouping final : public Plan {
public:
  Grouping(const Shape &itemShape, int64_t groupCount, int64_t memberCount, Ref<Tensor> offsets,
           Ref<Tensor> order)
      : itemShape(itemShape), groupCount(groupCount), memberCount(memberCount),
        offsets(std::move(offsets)), order(std::move(order)) {}
  /// The unsorted form. A gather needs no more, so sorting is left to `sorted`.
  Grouping(Ref<Tensor> keys, int64_t groupCount)
      : itemShape(keys->shape()), groupCount(groupCount), memberCount(keys->elements()),
        keys(std::move(keys)) {}

  /// Whether an array with a number for each group costs little beside the items.
  bool hasOffsetsOnceSorted() const {
    constexpr int64_t kFreeGroups = 4096;
    return offsets || (keys && !few && groupCount - kFreeGroups <= 4 * memberCount);
  }

  kernels::GroupingView view() const {
    if (keys)
      fail("this op does not take the plan of an index");
    return {itemShape.elements(), groupCount, memberCount,
            offsets ? offsets->array() : kernels::Array(),
            order ? order->array() : kernels::Array()};
  }

  int64_t bytes() const override {
    return (offsets ? offsets->bytes() : 0) + (order ? order->bytes() : 0) +
           (keys ? keys->bytes() : 0) + (few ? few->runs->bytes() + few->groups->bytes() : 0);
  }

  /// Items are numbered in row-major order.
  const Shape itemShape;
  const int64_t groupCount;
  const int64_t memberCount;
  const Ref<Tensor> offsets;
  const Ref<Tensor> order;
  /// The group of each item, in the unsorted and the hypersparse form.
  const Ref<Tensor> keys;

  /// The hypersparse form, without offsets and an order, which `sorted` makes if most groups
  /// are empty.
  struct Few {
    /// The items in runs of equal keys, of which there are no more than items.
    Ref<Grouping> runs;
    /// The group that each run is, or -1.
    Ref<Tensor> groups;
  };
  std::optional<Few> few;
  /// Whether item `i` is known to be alone in group `i`, although there are offsets.
  bool movesNothing = false;
  /// Whether it is known that no two items share a group.
  bool hasDistinctKeys = false;
};

/// Groups the elements of `keys` (`i32` or `i64`, each in `[0, groupCount)`) by value. Waits for
/// the device only if they are many.
Ref<Grouping> groupByKey(Context &context, const Tensor &keys, int64_t groupCount);

/// `grouping` itself, unless it is unsorted. Cached, and valid until the current op ends.
const Grouping &sorted(Context &context, const Grouping &grouping);

} // namespace sparse_mlir::runtime
