// Choosing the least of some numbers, and sorting a row. Both count with vectors where a textbook
// would branch. Include it after `EachTarget.h`.
#include "Kernels/CPU/Core/Vector.h"
#include "Kernels/Common/Core/Loops.h"
#include "Kernels/Common/Search/Distance.h"

#include <numeric>
#include <optional>
#include <span>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {

template <class T>
using GroupTag = hn::CappedTag<T, kFanOut / 2>;
template <class T>
constexpr int kGroupLanes = hn::MaxLanes(GroupTag<T>());

/// Scratch memory of which each thread has a share.
template <class T>
class PerThread {
public:
  /// A share has `kFanOut` elements to spare, for whole vectors.
  PerThread(Stream &stream, int64_t count)
      : stride_(roundUp(count + kFanOut, kFanOut)),
        data_(stream.scratch<T>(stride_ * threadCount(stream))) {}
  T *operator[](int thread) const { return data_ + thread * stride_; }

private:
  int64_t stride_;
  T *data_;
};

/// A bit for each of `kFanOut` values that is at most `limit`.
template <class T>
HWY_INLINE uint32_t lanesAtMost(const T *values, T limit) {
  GroupTag<T> d;
  uint32_t lanes = 0;
#pragma GCC unroll 8
  for (int first = 0; first < kFanOut; first += kGroupLanes<T>) {
    uint8_t bytes[8] = {};
    hn::StoreMaskBits(d, hn::Le(hn::LoadU(d, values + first), hn::Set(d, limit)), bytes);
    lanes |= (kGroupLanes<T> > 8 ? bytes[0] | uint32_t{bytes[1]} << 8 : bytes[0]) << first;
    // Keeps the compiler from gathering the masks in a vector, which is slower.
    asm("" : "+r"(lanes));
  }
  return lanes;
}

/// A limit with `least` to `most` of the values at or below it, found by interpolation. There may
/// be none, because of ties, and this soon gives up. The values have room for one more vector.
template <class T>
HWY_INLINE std::optional<T> limitOfLeast(T *values, int size, int least, int most) {
  constexpr int kMostTries = 12;
  GroupTag<T> d;
  hn::RebindToSigned<GroupTag<T>> integers;
  auto lows = hn::Set(d, values[0]), highs = lows;
  hn::StoreU(lows, d, values + size);
  for (int i = 0; i < size; i += kGroupLanes<T>) {
    lows = hn::Min(lows, hn::LoadU(d, values + i));
    highs = hn::Max(highs, hn::LoadU(d, values + i));
  }
  T low = hn::GetLane(hn::MinOfLanes(d, lows)), high = hn::GetLane(hn::MaxOfLanes(d, highs));
  hn::StoreU(hn::Set(d, std::numeric_limits<T>::infinity()), d, values + size);
  T lowCount = 0.5, highCount = static_cast<T>(size), wanted = static_cast<T>(least + most) / 2;
  if (!(low < high && high - low < std::numeric_limits<T>::infinity()))
    return std::nullopt;
  for (int tries = 0; tries < kMostTries; ++tries) {
    T limit = low + (high - low) * ((wanted - lowCount) / (highCount - lowCount));
    auto counts = hn::Zero(integers);
    for (int i = 0; i < size; i += kGroupLanes<T>) {
      auto isBelow = hn::Le(hn::LoadU(d, values + i), hn::Set(d, limit));
      counts = hn::Sub(counts, hn::BitCast(integers, hn::VecFromMask(d, isBelow)));
    }
    auto count = hn::GetLane(hn::SumOfLanes(integers, counts));
    if (count >= least && count <= most)
      return limit;
    (count < least ? low : high) = limit;
    (count < least ? lowCount : highCount) = static_cast<T>(count);
  }
  return std::nullopt;
}

/// Collects the `k` nearest of the points that it is offered. They pile up unsorted, and are
/// thinned out now and then, so a point costs the same for any `k`.
class Nearest {
public:
  static constexpr bool kWantsNearFirst = true;

  struct Room {
    Room(Stream &stream, int32_t k)
        : measures(stream, capacityFor(k)), points(stream, capacityFor(k)),
          spare(stream, capacityFor(k)) {}
    static int64_t capacityFor(int64_t k) { return 2 * (k + kFanOut); }

    PerThread<double> measures;
    PerThread<int32_t> points;
    PerThread<Neighbour> spare;
  };

  Nearest(const Room &room, int thread, int32_t k)
      : measures_(room.measures[thread]), points_(room.points[thread]), spare_(room.spare[thread]),
        k_(k), full_(k + 1) {}

  /// Only what comes before this can be among the nearest.
  Neighbour bound() const { return bound_; }

  /// Offers the members of a group that have a bit in `lanes`.
  HWY_INLINE void offer(const double *measures, const int32_t *points, uint32_t lanes) {
    size_ = append(size_, measures, points, lanes);
    if (size_ >= full_)
      thinOut(k_ + k_ / 4);
  }

  /// The `k` points, in no order, with room for `kFanOut` more. So many must have been offered.
  int32_t *finish() {
    if (size_ > k_)
      thinOut(k_);
    return points_;
  }

private:
  HWY_INLINE int append(int size, const double *measures, const int32_t *points, uint32_t lanes) {
    for (; lanes != 0; lanes &= lanes - 1, ++size) {
      measures_[size] = measures[std::countr_zero(lanes)];
      points_[size] = points[std::countr_zero(lanes)];
    }
    return size;
  }

  void thinOut(int most) {
    full_ = int64_t{2} * k_ + 2;
    if (std::optional<double> limit =
            limitOfLeast(measures_, size_, k_, std::min(most, size_ - 1))) {
      int kept = 0;
      for (int first = 0, size = size_; first < size; first += kFanOut) {
        uint32_t lanes = lanesAtMost(measures_ + first, *limit) & lanesIn(first, 0, size);
        kept = append(kept, measures_ + first, points_ + first, lanes);
      }
      size_ = kept;
      bound_ = std::min(bound_, {*limit, kNoPoint});
      return;
    }
    for (int i = 0; i < size_; ++i)
      spare_[i] = {measures_[i], points_[i]};
    std::nth_element(spare_, spare_ + k_ - 1, spare_ + size_);
    for (size_ = 0; size_ < k_; ++size_) {
      measures_[size_] = spare_[size_].measure;
      points_[size_] = spare_[size_].point;
    }
    bound_ = spare_[k_ - 1];
  }

  double *measures_;
  int32_t *points_;
  Neighbour *spare_;
  int32_t k_, size_ = 0;
  int64_t full_;
  Neighbour bound_ = {kInfinity, kNoPoint};
};

/// Returns whichever of `points` and `spare` ends up sorted. The points are below `1 << bits`.
inline int32_t *sortByDigits(int32_t *points, int size, int bits, int32_t *spare) {
  constexpr int kMostDigitBits = 11;
  int64_t passes = ceilDiv(bits, std::min(bitsFor(size), kMostDigitBits));
  auto digitBits = static_cast<int>(ceilDiv(bits, passes));
  for (int shift = 0, digits = 1 << digitBits; shift < bits; shift += digitBits) {
    int32_t cursors[1 << kMostDigitBits];
    std::fill_n(cursors, digits, 0);
    for (int i = 0; i < size; ++i)
      ++cursors[points[i] >> shift & (digits - 1)];
    std::exclusive_scan(cursors, cursors + digits, cursors, 0);
    for (int i = 0; i < size; ++i)
      spare[cursors[points[i] >> shift & (digits - 1)]++] = points[i];
    std::swap(points, spare);
  }
  return points;
}

/// Rows are written in the order of a tree, and so all over the graph. This fetches the offset of a
/// later row, and the memory of an earlier one whose offset it has fetched before.
HWY_INLINE void prefetchRows(const PatternView &graph, const Clouds &clouds, int32_t place) {
  constexpr int32_t kAhead = 3;
  if (place + 2 * kAhead >= clouds.count)
    return;
  int64_t bytes = graph.indexType() == DType::I32 ? sizeof(int32_t) : sizeof(int64_t);
  __builtin_prefetch(graph.offsets.as<char>() + clouds.pointAt(place + 2 * kAhead) * bytes);
  const char *row =
      graph.columns.as<char>() + IndexArray(graph.offsets)[clouds.pointAt(place + kAhead)] * bytes;
  for (int line = 0; line < 3; ++line)
    __builtin_prefetch(row + line * Backend::kAlignment, 1);
}

/// Writes distinct points, ascending, as the row of `point`. They may be overwritten, and `spare`
/// has room for as many. Both can be read for a vector beyond.
inline void writeRow(const PatternView &graph, int32_t point, int32_t *points, int size,
                     int32_t *spare) {
  constexpr int kLanes = kGroupLanes<int32_t>, kMostRanked = 12 * kLanes + 8;
  IndexArray columns = graph.columns;
  int64_t start = IndexArray(graph.offsets)[point];
  if (size > kMostRanked) {
    if (!std::is_sorted(points, points + size))
      points = sortByDigits(points, size, bitsFor(graph.columnCount), spare);
    for (int i = 0; i < size; ++i)
      columns.set(start + i, points[i]);
    return;
  }
  GroupTag<int32_t> d;
  for (int first = 0; first < size; first += 2 * kLanes) {
    auto front = hn::LoadU(d, points + first), back = hn::LoadU(d, points + first + kLanes);
    auto frontRanks = hn::Zero(d), backRanks = hn::Zero(d);
    for (int i = 0; i < size; ++i) {
      auto other = hn::Set(d, points[i]);
      frontRanks = hn::Sub(frontRanks, hn::VecFromMask(d, hn::Lt(other, front)));
      backRanks = hn::Sub(backRanks, hn::VecFromMask(d, hn::Lt(other, back)));
    }
    hn::StoreU(frontRanks, d, spare + first);
    hn::StoreU(backRanks, d, spare + first + kLanes);
  }
  for (int i = 0; i < size; ++i)
    columns.set(start + spare[i], points[i]);
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
