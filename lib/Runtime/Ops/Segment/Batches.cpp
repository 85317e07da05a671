#include "Batches.h"

#include "sparse-mlir/Kernels/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Core/Context.h"

#include <algorithm>
#include <span>

namespace sparse_mlir::runtime {
namespace {

/// A group, and where its items lie once they are sorted.
struct SortedGroup {
  int64_t group, first, count;
};

/// The longest come first.
std::vector<SortedGroup> sortedGroupsOf(Context &context, const Grouping &sorted) {
  std::vector<int64_t> memory(sorted.groupCount + 1);
  sorted.offsets->download(context, memory.data());
  kernels::IndexArray offsets{{memory.data(), sorted.offsets->dtype()}};
  std::vector<SortedGroup> found;
  for (int64_t group = 0; group < sorted.groupCount; ++group)
    if (int64_t count = offsets[group + 1] - offsets[group]; count > 0)
      found.push_back({group, offsets[group], count});
  std::ranges::sort(found, {}, [](const SortedGroup &x) { return std::pair(-x.count, x.group); });
  return found;
}

Ref<Tensor> upload(Context &context, const std::vector<int64_t> &list) {
  return Tensor::upload(context, DType::I64, {std::ssize(list)}, list.data());
}

/// The items at `places` of the sorted order, and -1 at the place after its end.
Ref<Tensor> itemsAt(Context &context, const Tensor &order, const Tensor &places) {
  Ref<Tensor> padded = context.allocate(order.dtype(), {order.elements() + 1});
  context.stream().setBytes(padded->data(), 0xFF, padded->bytes());
  context.stream().copy(padded->data(), order.data(), order.bytes());
  Ref<Tensor> items = context.allocate(order.dtype(), places.shape());
  context.kernels<kernels::GatherKernels>().gather(
      context.stream(), {places.array(), 1, places.elements(), padded->elements(), 1},
      padded->array(), items->array());
  return items;
}

/// `matrixRows` is the room of one group's matrix, counted in rows.
Ref<Batches> planBatches(Context &context, const Grouping &sorted, int64_t tileRows,
                         int64_t matrixRows) {
  auto batches = make<Batches>();
  batches->tileRows = tileRows;
  kernels::Array order;
  if (sorted.order)
    order = batches->lists.emplace_back(sorted.order)->array();
  const int64_t padding = order ? sorted.memberCount : -1;

  std::vector<SortedGroup> found = sortedGroupsOf(context, sorted);
  std::vector<int64_t> groups, places;
  for (std::span<const SortedGroup> rest = found; !rest.empty();) {
    const SortedGroup &longest = rest.front();
    // At most an eighth of a member is padding.
    auto isAlike = [&](const SortedGroup &member) {
      return member.count >= longest.count - longest.count / 8;
    };
    int64_t members =
        std::clamp<int64_t>(tileRows / (longest.count + matrixRows), 1,
                            std::ranges::partition_point(rest, isAlike) - rest.begin());
    if (members == 1) {
      batches->all.push_back({{{}, longest.group, 1}, {order, longest.first, longest.count}});
    } else {
      batches->all.push_back(
          {{{}, std::ssize(groups), members}, {{}, std::ssize(places), members * longest.count}});
      for (const SortedGroup &member : rest.first(members)) {
        groups.push_back(member.group);
        for (int64_t item = 0; item < longest.count; ++item)
          places.push_back(item < member.count ? member.first + item : padding);
      }
    }
    rest = rest.subspan(members);
  }
  if (groups.empty())
    return batches;

  Ref<Tensor> items = upload(context, places);
  if (order)
    items = itemsAt(context, *sorted.order, *items);
  kernels::Array groupList = batches->lists.emplace_back(upload(context, groups))->array();
  batches->lists.push_back(items);
  for (Batch &batch : batches->all)
    if (batch.groups.count > 1) {
      batch.groups.list = groupList;
      batch.items.list = items->array();
    }
  return batches;
}

} // namespace

int64_t Batches::bytes() const {
  int64_t total = 0;
  for (const Ref<Tensor> &list : lists)
    total += list->bytes();
  return total;
}

Ref<Batches> batchesOf(Context &context, const Grouping &grouping, DType dtype, int64_t height,
                       int64_t width) {
  if (!grouping.keys)
    fail("this op takes only the plan of an index");
  // A CPU's tile stays in the cache between its gather, product and scatter; a GPU's fills it with
  // work. Either has enough rows that a tile's own sum of outer products is small beside them.
  int64_t tileBytes = int64_t{context.isHost() ? 4 : 64} << 20;
  int64_t tileRows =
      std::max(tileBytes / ((height + width) * sizeOf(dtype)), 8 * std::min(height, width));
  int64_t matrixRows = height * width / (height + width);
  return context.plans().get<Batches>({"batches", &grouping, nullptr, {tileRows, matrixRows}}, [&] {
    return planBatches(context, *groupByKey(context, *grouping.keys, grouping.groupCount), tileRows,
                       matrixRows);
  });
}

} // namespace sparse_mlir::runtime
