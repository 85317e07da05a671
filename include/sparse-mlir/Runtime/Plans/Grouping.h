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

  kernels::GroupingView view() const {
    if (few)
      fail("this op does not take the plan of an index");
    return {itemShape.elements(), groupCount, memberCount,
            offsets ? offsets->array() : kernels::Array(),
            order ? order->array() : kernels::Array()};
  }

  int64_t bytes() const override {
    return (offsets ? offsets->bytes() : 0) + (order ? order->bytes() : 0);
  }

  /// Items are numbered in row-major order.
  const Shape itemShape;
  const int64_t groupCount;
  const int64_t memberCount;
  const Ref<Tensor> offsets;
  const Ref<Tensor> order;

  /// The hypersparse form, without offsets and an order, which `plan.group` makes if most groups
  /// are empty.
  struct Few {
    /// The group of each item.
    Ref<Tensor> keys;
    /// The items in runs of equal keys, of which there are no more than items.
    Ref<Grouping> runs;
    /// The group that each run is, or -1.
    Ref<Tensor> groups;
  };
  std::optional<Few> few;
};

/// Groups the elements of `keys` (`i32` or `i64`, each in `[0, groupCount)`) by value. Does not
/// wait for the device.
Ref<Grouping> groupByKey(Context &context, const Tensor &keys, int64_t groupCount);

} // namespace sparse_mlir::runtime
