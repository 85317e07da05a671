// The k-th best key of a group is found by bisection, each step a count with vectors and no branch.
#include "Kernels/Common/Selection/Ranking.h"

#include "Kernels/CPU/Core/Loops.h"

#include <span>

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"
#include "Kernels/CPU/Core/WideLoops.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// A long group is searched further in a copy of its candidates, once they are one in this many.
constexpr int64_t kThinning = 16;
constexpr int64_t kShortestThinned = 4096;

/// Reads up to a vector past the end.
template <class Key>
HWY_INLINE int64_t countAbove(std::span<const Key> keys, Key bound) {
  hn::ScalableTag<Key> d;
  auto bounds = hn::Set(d, bound);
  size_t count = 0;
  size_t i = 0;
  for (; i + hn::Lanes(d) < keys.size(); i += hn::Lanes(d))
    count += hn::CountTrue(d, hn::Lt(bounds, hn::LoadU(d, keys.data() + i)));
  auto isAbove = hn::Lt(bounds, hn::LoadU(d, keys.data() + i));
  return static_cast<int64_t>(count +
                              hn::CountTrue(d, hn::And(isAbove, hn::FirstN(d, keys.size() - i))));
}

/// A number that at least `k` keys reach, and the largest key. The maxima of `k` parts give a close
/// bound, where the parts are long enough for vectors.
template <class Key>
std::pair<Key, Key> findBounds(std::span<const Key> keys, size_t k) {
  constexpr size_t kShortestPart = 32;
  Key low = std::numeric_limits<Key>::max();
  Key high = 0;
  auto include = [&](Key key) {
    low = std::min(low, key);
    high = std::max(high, key);
  };
  if (keys.size() < k * kShortestPart) {
    std::ranges::for_each(keys, include);
    return {low, high};
  }
  for (size_t length = keys.size() / k; k > 0; --k) {
    Key largest = 0;
    for (Key key : k == 1 ? keys : keys.first(length))
      largest = std::max(largest, key);
    include(largest);
    keys = keys.subspan(length);
  }
  return {low, high};
}

/// A number that exactly `k` of the keys reach, or if there is none, the `k`-th largest key. `room`
/// holds one key in `kThinning`, and may be where they are.
template <class Key>
Key findCutoff(std::span<const Key> keys, int64_t k, Key *room) {
  auto [low, high] = findBounds(keys, k);
  int64_t size = std::ssize(keys);
  int64_t fromLow = low == 0 ? size : countAbove<Key>(keys, low - 1);
  int64_t aboveHigh = 0;
  while (low < high && fromLow > k) {
    if (size >= kShortestThinned && fromLow - aboveHigh + kSpareKeys < size / kThinning) {
      Key *end = room;
      for (Key key : keys)
        if (key - low <= high - low)
          *end++ = key;
      return findCutoff<Key>({room, end}, k - aboveHigh, room);
    }
    Key middle = low + (high - low) / 2;
    int64_t above = countAbove(keys, middle);
    bool areEnough = __builtin_expect_with_probability(above >= k, true, 0.5);
    low = areEnough ? middle + 1 : low;
    fromLow = areEnough ? above : fromLow;
    high = areEnough ? high : middle;
    aboveHigh = areEnough ? aboveHigh : above;
  }
  return low;
}

template <class Key>
void markGroup(std::span<const Key> keys, int64_t k, Key *room, uint8_t *flags) {
  Key cutoff = findCutoff(keys, k, room);
  int64_t marked = 0;
  for (size_t i = 0; i < keys.size(); ++i) {
    flags[i] = keys[i] >= cutoff;
    marked += keys[i] >= cutoff;
  }
  for (size_t i = keys.size() - 1; marked > k; --i)
    if (keys[i] == cutoff) {
      flags[i] = 0;
      --marked;
    }
}

struct Device : Loops {
  template <class Body>
  static void forEach(Stream &stream, int64_t count, const Body &body) {
    WideLoops::forEach(stream, count, body);
  }

  template <class Key>
  static void markBest(Stream &stream, const Key *keys, const GroupingView &groups, int64_t k,
                       uint8_t *flags) {
    int64_t count = groups.memberCount;
    auto *rooms = stream.scratch<Key>(count / kThinning + kSpareKeys);
    uint8_t *marks = groups.order ? stream.scratch<uint8_t>(count) : flags;
    stream.setBytes(marks, 1, count);
    IndexArray offsets(groups.offsets);
    auto firstGroupOf = [&](int64_t task) {
      return partitionPoint(0, groups.groupCount,
                            [&](int64_t group) { return offsets[group] < task * kTaskWork; });
    };
    parallelTasks(stream, ceilDiv(count, kTaskWork), [&](int64_t task, int) {
      for (int64_t group = firstGroupOf(task), end = firstGroupOf(task + 1); group < end; ++group) {
        int64_t begin = offsets[group];
        if (int64_t length = offsets[group + 1] - begin; length > k)
          markGroup(std::span(keys + begin, length), k, rooms + begin / kThinning, marks + begin);
      }
    });
    if (IndexArray order(groups.order); order)
      Loops::forEach(stream, count, [=](int64_t member) { flags[order[member]] = marks[member]; });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(RankingKernels, CommonRankingKernels<Device>)
