#include "../Common/Ranking.h"

#include "Family.h"
#include "Loops.h"

#include <functional>
#include <span>

namespace sparse_mlir::kernels::cpu {
namespace {

/// The `k`-th largest of more than `k` keys. `room`, which holds more than `k` too, collects those
/// that beat the `k`-th so far, and is thinned out whenever it is full.
template <class Key>
Key findCutoff(std::span<const Key> keys, size_t k, std::span<Key> room) {
  size_t size = room.size();
  auto thin = [&] {
    std::nth_element(room.begin(), room.begin() + k - 1, room.begin() + size, std::greater());
    size = k;
    return room[k - 1];
  };
  std::ranges::copy(keys.first(size), room.begin());
  Key cutoff = thin();
  for (Key key : keys.subspan(room.size()))
    if (key > cutoff) [[unlikely]] {
      room[size++] = key;
      if (size == room.size())
        cutoff = thin();
    }
  return size > k ? thin() : cutoff;
}

template <class Key>
void markGroup(std::span<const Key> keys, size_t k, std::span<Key> room, uint8_t *flags) {
  Key cutoff = findCutoff(keys, k, room);
  size_t marked = 0;
  for (size_t i = 0; i < keys.size(); ++i)
    marked += flags[i] = keys[i] >= cutoff;
  for (size_t i = keys.size() - 1; marked > k; --i)
    if (keys[i] == cutoff) {
      flags[i] = 0;
      --marked;
    }
}

struct Device : Loops {
  template <class Key>
  static void markBest(Stream &stream, const Key *keys, const GroupingView &groups, int64_t k,
                       uint8_t *flags) {
    constexpr int64_t kLeastSlack = 8;
    int64_t count = groups.memberCount;
    int64_t capacity = 2 * k + kLeastSlack;
    // Each thread has one room, or if that would take more, each group.
    bool sharesRooms = capacity < count / threadCount(stream);
    auto *rooms = stream.scratch<Key>(sharesRooms ? capacity * threadCount(stream) : count);
    uint8_t *marks = groups.order ? stream.scratch<uint8_t>(count) : flags;
    stream.setBytes(marks, 1, count);
    IndexArray offsets(groups.offsets);
    auto firstGroupOf = [&](int64_t task) {
      return partitionPoint(0, groups.groupCount,
                            [&](int64_t group) { return offsets[group] < task * kTaskWork; });
    };
    parallelTasks(stream, ceilDiv(count, kTaskWork), [&](int64_t task, int thread) {
      for (int64_t group = firstGroupOf(task), end = firstGroupOf(task + 1); group < end; ++group) {
        int64_t begin = offsets[group];
        if (int64_t length = offsets[group + 1] - begin; length > k)
          markGroup(std::span(keys + begin, length), k,
                    std::span(rooms + (sharesRooms ? thread * capacity : begin),
                              std::min(length, capacity)),
                    marks + begin);
      }
    });
    if (IndexArray order(groups.order); order)
      forEach(stream, count, [=](int64_t member) { flags[order[member]] = marks[member]; });
  }
};

[[maybe_unused]] const bool registered =
    kernelTable().add(RankingKernels::kName, instanceOf<CommonRankingKernels<Device>>);

} // namespace
} // namespace sparse_mlir::kernels::cpu
