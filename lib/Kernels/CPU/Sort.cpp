#include "../Common/Sort.h"

#include "Family.h"
#include "Loops.h"

namespace sparse_mlir::kernels::cpu {
namespace {

template <class Index, bool kHasPayload>
void scatterItems(const Index *keys, int64_t begin, int64_t end, Index *cursors, Index *order,
                  const Index *payload, Index *sortedPayload) {
  constexpr int64_t kAhead = 16;
  for (int64_t item = begin; item < end; ++item) {
    if (item + kAhead < end) {
      Index later = cursors[keys[item + kAhead]];
      __builtin_prefetch(order + later, 1);
      if constexpr (kHasPayload)
        __builtin_prefetch(sortedPayload + later, 1);
    }
    Index slot = cursors[keys[item]]++;
    order[slot] = static_cast<Index>(item);
    if constexpr (kHasPayload)
      sortedPayload[slot] = payload[item];
  }
}

/// Each task counts the keys of its own run of items, which gives every item its final place.
template <class Index>
void countingSort(Stream &stream, const Index *keys, const GroupingView &grouping,
                  const Index *payload, Index *sortedPayload) {
  int64_t count = grouping.itemCount;
  int64_t groups = grouping.groupCount;
  auto *offsets = grouping.offsets.as<Index>();
  auto *order = grouping.order.as<Index>();
  int64_t tasks =
      std::clamp<int64_t>(count / std::max(kTaskWork, groups / 2), 1, threadCount(stream));
  auto *cursors = stream.scratch<Index>(tasks * groups);

  parallelTasks(stream, tasks, [=](int64_t task, int) {
    Index *counts = cursors + task * groups;
    std::fill_n(counts, groups, 0);
    for (int64_t item = count * task / tasks, end = count * (task + 1) / tasks; item < end; ++item)
      ++counts[keys[item]];
  });
  parallelFor(stream, groups, kTaskWork, [=](int64_t begin, int64_t end) {
    std::fill(offsets + begin, offsets + end, 0);
    for (Index *counts = cursors; counts < cursors + tasks * groups; counts += groups)
      for (int64_t group = begin; group < end; ++group)
        offsets[group] += std::exchange(counts[group], Index{offsets[group]});
  });
  offsets[groups] = 0;
  Loops::scan(stream, offsets, groups + 1);
  parallelTasks(stream, tasks, [=](int64_t task, int) {
    Index *own = cursors + task * groups;
    for (int64_t group = 0; group < groups; ++group)
      own[group] += offsets[group];
    auto scatter = payload ? scatterItems<Index, true> : scatterItems<Index, false>;
    scatter(keys, count * task / tasks, count * (task + 1) / tasks, own, order, payload,
            sortedPayload);
  });
}

struct Kernels final : CommonSortKernels<Loops> {
  void group(Stream &stream, Array keys, const GroupingView &grouping, Array payload,
             Array sortedPayload) const override {
    dispatch<IndexTypes>(keys.dtype, [&]<class Index>() {
      countingSort(stream, keys.as<const Index>(), grouping, payload.as<const Index>(),
                   sortedPayload.as<Index>());
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add(Kernels::kName, instanceOf<Kernels>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
