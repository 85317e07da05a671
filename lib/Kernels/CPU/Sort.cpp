#include "../Common/Sort.h"

#include "Family.h"
#include "RadixSort.h"

namespace sparse_mlir::kernels::cpu {
namespace {

template <class Index, bool kHasPayload>
void scatterItems(const Index *keys, int64_t begin, int64_t end, Index *cursors, Index *order,
                  const Index *payload, Index *sortedPayload, bool prefetches) {
  constexpr int64_t kAhead = 16;
  int64_t prefetchEnd = prefetches ? end - kAhead : 0;
  for (int64_t item = begin; item < end; ++item) {
    if (item < prefetchEnd) {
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

template <class Index>
void groupItems(Stream &stream, const Index *keys, const GroupingView &grouping,
                const Index *payload, Index *sortedPayload) {
  auto keyOf = [=](int64_t item) { return keys[item]; };
  // Each group is being written at one line, and this many lines stay in the cache.
  constexpr int64_t kCachedGroups = 4096;
  auto scatter = payload ? scatterItems<Index, true> : scatterItems<Index, false>;
  CountingSort(stream, grouping.itemCount, grouping.groupCount, keyOf, grouping.offsets.as<Index>())
      .finish([&](int64_t begin, int64_t end, Index *cursors) {
        scatter(keys, begin, end, cursors, grouping.order.as<Index>(), payload, sortedPayload,
                grouping.groupCount > kCachedGroups);
      });
}

/// If the pattern is symmetric, the place that a transpose gives an entry is that of its mirror
/// image. So the order is written front to back, and nothing is scattered.
template <class Index>
bool placeAtMirrors(Stream &stream, const PatternView &pattern, Index *order) {
  const Index *offsets = pattern.offsets.as<Index>();
  const Index *rows = pattern.rows.as<Index>();
  const Index *columns = pattern.columns.as<Index>();
  auto *starts = stream.scratch<Index>(pattern.rowCount + 1);
  auto columnOf = [=](int64_t entry) { return columns[entry]; };
  CountingSort sort(stream, pattern.nnz, pattern.rowCount, columnOf, starts);
  if (!std::equal(starts, starts + pattern.rowCount, offsets))
    return false;

  std::atomic<bool> isMissing = false;
  sort.finish([=, &isMissing](int64_t begin, int64_t end, Index *cursors) {
    Index differences = 0;
    for (int64_t entry = begin; entry < end; ++entry) {
      Index image = cursors[columns[entry]]++;
      // Large arrays agree in their low address bits. On the diagonal, a load after the store would
      // pass for one of the same place, which costs some processors hundreds of cycles.
      differences |= columns[image] ^ rows[entry];
      order[entry] = image;
    }
    if (differences != 0)
      isMissing = true;
  });
  return !isMissing;
}

/// A few searches rule out most patterns that are not symmetric.
template <class Index>
bool looksSymmetric(const PatternView &pattern) {
  constexpr int64_t kSamples = 32;
  for (int64_t entry = 0; entry < pattern.nnz; entry += ceilDiv(pattern.nnz, kSamples))
    if (findEntry(pattern.offsets.as<Index>(), pattern.columns.as<Index>(),
                  pattern.columns.as<Index>()[entry], pattern.rows.as<Index>()[entry]) < 0)
      return false;
  return true;
}

struct Kernels final : CommonSortKernels<Loops> {
  void group(Stream &stream, Array keys, const GroupingView &grouping, Array payload,
             Array sortedPayload) const override {
    dispatch<IndexTypes>(keys.dtype, [&]<class Index>() {
      groupItems(stream, keys.as<const Index>(), grouping, payload.as<const Index>(),
                 sortedPayload.as<Index>());
    });
  }

  bool findMirrors(Stream &stream, const PatternView &pattern, Array mirrors) const override {
    return dispatch<IndexTypes>(mirrors.dtype, [&]<class Index>() {
      return looksSymmetric<Index>(pattern) && placeAtMirrors(stream, pattern, mirrors.as<Index>());
    });
  }
};

[[maybe_unused]] const bool registered = kernelTable().add(Kernels::kName, instanceOf<Kernels>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
