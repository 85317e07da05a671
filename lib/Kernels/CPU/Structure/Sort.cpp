#include "Kernels/Common/Structure/Sort.h"

#include "Mirrors.h"
#include "RadixSort.h"

#include <array>

namespace sparse_mlir::kernels::cpu {
namespace {

/// Items that are being grouped by their keys. Without `kHasPayload` the last two are null.
template <class Index, bool kHasPayload>
struct Items {
  int64_t count;
  int64_t groupCount;
  const Index *keys;
  Index *offsets;
  Index *order;
  const Index *payload;
  Index *sortedPayload;

  void group(Stream &stream) const {
    if (areScattered(keys, count, groupCount))
      groupThroughBuckets(stream);
    else
      groupDirectly(stream);
  }

private:
  void groupDirectly(Stream &stream) const {
    auto keyOf = [keys = keys](int64_t item) { return keys[item]; };
    CountingSort(stream, count, groupCount, keyOf, offsets)
        .finish([&](int64_t begin, int64_t end, Index *cursors) {
          placeItems(begin, end, cursors, keyOf, [*this](int64_t item, Index slot) {
            order[slot] = static_cast<Index>(item);
            if constexpr (kHasPayload)
              sortedPayload[slot] = payload[item];
          });
        });
  }

  /// Key, item and payload.
  using Record = std::array<Index, kHasPayload ? 3 : 2>;

  /// A bucket is a range of keys, whose items fit the cache.
  void groupThroughBuckets(Stream &stream) const {
    constexpr int64_t kBucketSize = 1 << 13;
    constexpr int kMostBucketBits = 10;
    int shift = bitsFor(groupCount) - std::min(bitsFor(count / kBucketSize), kMostBucketBits);
    int64_t buckets = ((groupCount - 1) >> shift) + 1;
    auto *records = stream.scratch<Record>(count);
    auto *starts = stream.scratch<Index>(buckets + 1);
    auto bucketOf = [keys = keys, shift](int64_t item) { return keys[item] >> shift; };
    CountingSort(stream, count, buckets, bucketOf, starts)
        .finish([&](int64_t begin, int64_t end, Index *cursors) {
          placeItems(begin, end, cursors, bucketOf, [*this, records](int64_t item, Index slot) {
            constexpr int kAhead = 8;
            __builtin_prefetch(records + slot + kAhead, 1);
            records[slot][0] = keys[item];
            records[slot][1] = static_cast<Index>(item);
            if constexpr (kHasPayload)
              records[slot][2] = payload[item];
          });
        });
    offsets[0] = 0;
    parallelTasks(stream, buckets, [&](int64_t bucket, int) {
      groupBucket(records, starts[bucket], starts[bucket + 1], bucket << shift,
                  std::min((bucket + 1) << shift, groupCount));
    });
  }

  void groupBucket(const Record *records, Index begin, Index end, int64_t firstKey,
                   int64_t endKey) const {
    // A group's cursor comes to rest at its end, which is the next one's offset.
    Index *cursors = offsets + 1;
    auto keyOf = [=](int64_t at) { return records[at][0]; };
    std::fill(cursors + firstKey, cursors + endKey, 0);
    constexpr int64_t kLineItems = 64 / sizeof(Index);
    for (int64_t at = begin; at < end; ++at) {
      ++cursors[keyOf(at)];
      if (at % kLineItems == 0) {
        __builtin_prefetch(order + at, 1);
        if constexpr (kHasPayload)
          __builtin_prefetch(sortedPayload + at, 1);
      }
    }
    Loops::scanSerially(cursors + firstKey, cursors + endKey, begin);
    placeItems(begin, end, cursors, keyOf, [*this, records](int64_t at, Index slot) {
      order[slot] = records[at][1];
      if constexpr (kHasPayload)
        sortedPayload[slot] = records[at][2];
    });
  }
};

struct Kernels final : CommonSortKernels<Loops> {
  void group(Stream &stream, Array keys, const GroupingView &grouping, Array payload,
             Array sortedPayload) const override {
    dispatch<IndexTypes>(keys.dtype, [&]<class Index>() {
      auto run = [&]<bool kHasPayload>(std::bool_constant<kHasPayload>) {
        Items<Index, kHasPayload>{grouping.itemCount,         grouping.groupCount,
                                  keys.as<Index>(),           grouping.offsets.as<Index>(),
                                  grouping.order.as<Index>(), payload.as<Index>(),
                                  sortedPayload.as<Index>()}
            .group(stream);
      };
      if (payload)
        run(std::true_type());
      else
        run(std::false_type());
    });
  }

  bool findMirrors(Stream &stream, const PatternView &pattern, Array mirrors) const override {
    return dispatch<IndexTypes>(mirrors.dtype, [&]<class Index>() {
      MirrorSearch<Index> search(pattern, mirrors.as<Index>());
      return search.looksSymmetric() && search.place(stream);
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
