#pragma once

#include "Kernels/CPU/Core/Loops.h"

#include <functional>

namespace sparse_mlir::kernels::cpu {

/// The counting phase of a parallel, stable counting sort. Each task makes a histogram of its own
/// items, whose prefix sums tell it where the next item of each bucket goes.
template <class Index>
class CountingSort {
public:
  /// Fills `starts`, of `buckets + 1` places.
  template <class BucketOf>
  CountingSort(Stream &stream, int64_t count, int64_t buckets, BucketOf bucketOf, Index *starts)
      : stream_(stream), count_(count), buckets_(buckets),
        tasks_(
            std::clamp<int64_t>(count / std::max(kTaskWork, buckets / 2), 1, threadCount(stream))),
        stride_(roundUp(buckets, kWordBits)), cursors_(stream.scratch<Index>(tasks_ * stride_)),
        starts_(starts) {
    forEachRun([=](int64_t begin, int64_t end, Index *counts) {
      const BucketOf own = bucketOf;
      std::fill_n(counts, buckets, 0);
      for (int64_t item = begin; item < end; ++item)
        ++counts[own(item)];
    });
    parallelFor(stream, buckets, kTaskWork, [&](int64_t begin, int64_t end) {
      std::fill(starts + begin, starts + end, 0);
      for (Index *counts = cursors_; counts < cursors_ + tasks_ * stride_; counts += stride_)
        for (int64_t bucket = begin; bucket < end; ++bucket)
          starts[bucket] += std::exchange(counts[bucket], Index{starts[bucket]});
    });
    starts[buckets] = 0;
    Loops::scan(stream, starts, buckets + 1);
  }

  /// Calls `place(begin, end, cursors)` for each run; an item goes to `cursors[bucket]++`.
  template <class Place>
  void finish(const Place &place) const {
    forEachRun([&](int64_t begin, int64_t end, Index *cursors) {
      std::transform(cursors, cursors + buckets_, starts_, cursors, std::plus());
      place(begin, end, cursors);
    });
  }

private:
  template <class Body>
  void forEachRun(const Body &body) const {
    parallelTasks(stream_, tasks_, [&](int64_t task, int) {
      body(count_ * task / tasks_, count_ * (task + 1) / tasks_, cursors_ + task * stride_);
    });
  }

  Stream &stream_;
  int64_t count_;
  int64_t buckets_;
  int64_t tasks_;
  /// No two tasks count in one cache line.
  int64_t stride_;
  Index *cursors_;
  const Index *starts_;
};

/// Whether a direct scatter by these keys would miss the cache, or cause false sharing. It samples.
template <class Index>
bool areScattered(const Index *keys, int64_t count, int64_t groupCount) {
  // Each group is being written at one line, and this many lines stay in the cache.
  constexpr int64_t kCachedGroups = 2048;
  constexpr int64_t kSamples = 16;
  if (count < 2 * kTaskWork || groupCount <= kCachedGroups)
    return false;
  int64_t jumps = 0;
  for (int64_t sample = 0; sample < kSamples; ++sample) {
    const Index *key = keys + count / kSamples * sample;
    jumps += std::abs(key[kCachedGroups / 2] - key[0]) > groupCount / 8 ? 1 : 0;
  }
  return jumps > kSamples / 4;
}

/// Calls `place(item, slot)` with the slot that `cursors` give each item. Slots are taken in
/// batches, so that the load of a cursor does not wait for the previous item's store.
template <class Index, class BucketOf, class Place>
void placeItems(int64_t begin, int64_t end, Index *cursors, BucketOf bucketOf, Place place) {
  constexpr int64_t kBatch = 128;
  Index slots[kBatch];
  for (int64_t first = begin; first < end; first += kBatch) {
    int64_t size = std::min(kBatch, end - first);
    for (int64_t i = 0; i < size; ++i)
      slots[i] = cursors[bucketOf(first + i)]++;
    for (int64_t i = 0; i < size; ++i)
      place(first + i, slots[i]);
  }
}

} // namespace sparse_mlir::kernels::cpu
