#include "sparse-mlir/Kernels/Reduction/SegmentReduce.h"

#include "Kernels/CPU/Core/Prefetch.h"
#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

#include "Kernels/CPU/Core/EachTarget.h"

#include "Kernels/CPU/Core/Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int kAnyWidth = 0;
/// Any width that one vector of `kNarrowLanes` holds.
constexpr int kNarrowWidth = -1;
constexpr int kNarrowLanes = 8;
constexpr int64_t kLargestTile = 4096;

/// Reduces the segments of tiles, for one outer position. Rows of a width known here are held in
/// registers.
template <class T, class Combine, int kWidth>
class TileReducer {
public:
  using Wide = Accumulator<T>;

  TileReducer(const SegmentReduction &problem, int64_t outer, const Tile &tile)
      : problem_(problem), tile_(tile), identity_(problem.reducer.identity<Wide>()),
        values_(problem.values.as<T>() + outer * problem.itemCount * width()),
        result_(problem.result.as<T>() + outer * problem.schedule.segmentCount * width()),
        streams_(width() * sizeof(T) % kCacheLine == 0 &&
                 problem.outer * problem.schedule.segmentCount * width() >=
                     kStreamingBytes / int64_t{sizeof(T)}) {}

  /// `slot` is for the tile's chunk, and null if it has none.
  HWY_INLINE void run(Wide *slot) {
    T gathered[kWidth == 1 ? 2 * kLargestTile : 1];
    if constexpr (kWidth == 1)
      values_ = contiguous(gathered);
    int64_t begin = tile_.firstEntry;
    for (int64_t segment = tile_.firstSegment; segment < tile_.endSegment; ++segment) {
      int64_t end = std::min(problem_.schedule.offset(segment + 1), tile_.endEntry);
      T *target = result_ + segment * width();
      if (slot || begin < end)
        reduceSegment(begin, end, slot, target);
      else if (!problem_.accumulates)
        std::memset(static_cast<void *>(target), 0, width() * sizeof(T));
      begin = end;
      slot = nullptr;
    }
    if (streams_)
      hwy::FlushStream();
  }

private:
  /// How many columns are reduced in one pass.
  static constexpr int64_t kColumns = kWidth > 0 ? kWidth
                                                 : (kWidth == kAnyWidth ? 1024 : kNarrowLanes);

  HWY_INLINE int64_t width() const { return kWidth > 0 ? kWidth : problem_.width; }

  /// The tile's entries of a single column. A loop that only gathers has the most loads in flight.
  HWY_INLINE const T *contiguous(T *buffer) const {
    if (!problem_.order)
      return values_ + tile_.firstEntry;
    for (int64_t entry = tile_.firstEntry; entry < tile_.endEntry; ++entry)
      buffer[entry - tile_.firstEntry] = values_[problem_.order[entry]];
    return buffer;
  }

  HWY_INLINE void reduceSegment(int64_t begin, int64_t end, Wide *slot, T *target) const {
    if constexpr (kWidth == kNarrowWidth) {
      reduceNarrow(begin, end, slot, target);
      return;
    }
    for (int64_t first = 0; first < width(); first += kColumns) {
      int64_t columns = std::min(kColumns, width() - first);
      Wide totals[kColumns];
      if constexpr (kWidth == 1) {
        totals[0] = reduceRun(values_ + (begin - tile_.firstEntry), end - begin);
      } else {
        std::fill_n(totals, columns, identity_);
        for (int64_t entry = begin; entry < end; ++entry) {
          const T *row = rowOf(entry, first);
          for (int64_t column = 0; column < columns; ++column)
            totals[column] = Combine()(totals[column], widen(row[column]));
        }
      }
      if (HWY_UNLIKELY(slot))
        std::copy_n(totals, columns, slot + first);
      else
        deliver(totals, columns, target + first);
    }
  }

  HWY_INLINE void reduceNarrow(int64_t begin, int64_t end, Wide *slot, T *target) const {
    hn::CappedTag<Wide, kNarrowLanes> d;
    const int64_t columns = width();
    auto totals = hn::Set(d, identity_);
    for (int64_t entry = begin; entry < end; ++entry) {
      auto row = loadWideFirst(d, rowOf(entry, 0), columns);
      if constexpr (std::is_same_v<Combine, Sum>) {
        totals = hn::Add(totals, row);
      } else {
        auto isBetter = std::is_same_v<Combine, Max> ? hn::Lt(totals, row) : hn::Lt(row, totals);
        totals = hn::IfThenElse(hn::Or(isBetter, hn::IsNaN(row)), row, totals);
      }
    }
    if (HWY_UNLIKELY(slot))
      storeNarrowFirst(totals, d, slot, columns);
    else if (problem_.accumulates)
      storeNarrowFirst(hn::Add(loadWideFirst(d, target, columns), totals), d, target, columns);
    else
      storeNarrowFirst(totals, d, target, columns);
  }

  HWY_INLINE void deliver(const Wide *totals, int64_t columns, T *target) const {
    if (problem_.accumulates) {
      for (int64_t column = 0; column < columns; ++column)
        target[column] = narrow<T>(Sum()(widen(target[column]), totals[column]));
      return;
    }
    if constexpr (std::is_floating_point_v<T> && kColumns * sizeof(T) >= kCacheLine) {
      if (streams_) {
        WideTag<T> d;
        for (int64_t column = 0; column < columns; column += hn::Lanes(d))
          streamNarrow(hn::LoadU(d, totals + column), d, target + column);
        return;
      }
    }
    for (int64_t column = 0; column < columns; ++column)
      target[column] = narrow<T>(totals[column]);
  }

  HWY_INLINE const T *rowOf(int64_t entry, int64_t firstColumn) const {
    const T *values = values_ + firstColumn;
    if (!problem_.order)
      return values + entry * width();
    int64_t rowBytes = (kWidth == kNarrowWidth ? kNarrowLanes : width()) * sizeof(T);
    int64_t ahead = std::min(entry + prefetchDistance(rowBytes), problem_.schedule.entryCount - 1);
    prefetchRow(values + problem_.order[ahead] * width(), 0, rowBytes);
    return values + problem_.order[entry] * width();
  }

  /// Sums a single column. A long run uses several accumulators, to break the dependency chain.
  HWY_INLINE Wide reduceRun(const T *run, int64_t length) const {
    constexpr int kLanes = 8;
    if (length == 1)
      return widen(*run);
    Wide total = identity_;
    if (length >= 2 * kLanes) {
      Wide lanes[kLanes];
      std::fill_n(lanes, kLanes, identity_);
      for (; length >= kLanes; length -= kLanes, run += kLanes)
        for (int lane = 0; lane < kLanes; ++lane)
          lanes[lane] = Combine()(lanes[lane], widen(run[lane]));
      for (Wide lane : lanes)
        total = Combine()(total, lane);
    }
    for (; length > 0; --length)
      total = Combine()(total, widen(*run++));
    return total;
  }

  const SegmentReduction problem_;
  const Tile tile_;
  const Wide identity_;
  const T *values_;
  T *const result_;
  const bool streams_;
};

template <class T>
using TileFunction = void (*)(const SegmentReduction &, int64_t, int64_t, Accumulator<T> *);

template <class T, class Combine, int kWidth>
void reduceTile(const SegmentReduction &problem, int64_t outer, int64_t index,
                Accumulator<T> *slots) {
  Tile tile = problem.schedule.tile(index);
  int64_t slot = (outer * problem.schedule.tileCount + index) * problem.width;
  TileReducer<T, Combine, kWidth>(problem, outer, tile)
      .run(tile.startsWithChunk ? slots + slot : nullptr);
}

template <class T, class Combine, int... kWidths>
TileFunction<T> amongWidths(int64_t width) {
  TileFunction<T> function = reduceTile<T, Combine, kAnyWidth>;
  ((function = width == kWidths ? reduceTile<T, Combine, kWidths> : function), ...);
  return function;
}

template <class T, class Combine>
TileFunction<T> tileFunction(int64_t width) {
  constexpr bool kIsSum = std::is_same_v<Combine, Sum>;
  if constexpr (std::is_same_v<T, float> && kHasAvx)
    if (width > 1 && width <= kNarrowLanes && !(kIsSum && width % 4 == 0))
      return reduceTile<T, Combine, kNarrowWidth>;
  if constexpr (std::is_same_v<T, float> && kIsSum)
    return amongWidths<T, Combine, 1, 4, 8, 16, 64>(width);
  else if constexpr (std::is_same_v<T, float> || kIsSum)
    return amongWidths<T, Combine, 1>(width);
  else
    return reduceTile<T, Combine, kAnyWidth>;
}

/// Adds up the slots of a segment that starts in `tile`, if it was cut.
template <class T>
void mergeChunks(const SegmentReduction &problem, int64_t outer, int64_t tile,
                 Accumulator<T> *slots) {
  const ScheduleView &schedule = problem.schedule;
  int64_t chunks = schedule.chunksFrom(tile);
  if (chunks == 0)
    return;
  slots += (outer * schedule.tileCount + tile) * problem.width;
  int64_t row = outer * schedule.segmentCount + schedule.cuts[tile].segment;
  const int64_t width = problem.width;
  mergePairwise(chunks, [&, reducer = problem.reducer](int64_t into, int64_t from) {
    Accumulator<T> *merged = slots + into * width;
    for (int64_t column = 0; column < width; ++column)
      merged[column] = reducer(merged[column], slots[from * width + column]);
  });
  for (int64_t column = 0; column < width; ++column)
    problem.deliver(problem.result.as<T>()[row * width + column], slots[column]);
}

/// Runs `body(outer, tile)` for all of them, given what one call costs.
void forEachTile(Stream &stream, const SegmentReduction &problem, int64_t work,
                 FunctionRef<void(int64_t, int64_t)> body) {
  int64_t tiles = problem.schedule.tileCount;
  parallelForEach(stream, problem.outer * tiles, ceilDiv(kTaskWork, work),
                  [&](int64_t index, int) { body(index / tiles, index % tiles); });
}

template <class T>
void reduceSegments(Stream &stream, const SegmentReduction &problem) {
  const ScheduleView &schedule = problem.schedule;
  TileFunction<T> function = tileFunction<T, Sum>(problem.width);
  if (problem.reducer.reduction == Reduction::Max)
    function = tileFunction<T, Max>(problem.width);
  else if (problem.reducer.reduction == Reduction::Min)
    function = tileFunction<T, Min>(problem.width);

  int64_t slotCount = problem.outer * schedule.tileCount * problem.width;
  auto *slots = problem.mayHaveChunks ? stream.scratch<Accumulator<T>>(slotCount) : nullptr;
  int64_t steps = std::min(schedule.tileSize, schedule.entryCount + schedule.segmentCount);
  forEachTile(stream, problem, steps * (2 + problem.width / 4),
              [&](int64_t outer, int64_t tile) { function(problem, outer, tile, slots); });
  if (problem.mayHaveChunks)
    forEachTile(stream, problem, problem.width,
                [&](int64_t outer, int64_t tile) { mergeChunks<T>(problem, outer, tile, slots); });
}

template <class T>
void argmaxRows(Stream &stream, const PatternView &pattern, const T *values, int64_t width,
                int64_t *columns) {
  IndexArray offsets{pattern.offsets};
  int64_t rowWork = (1 + pattern.nnz / pattern.rowCount) * width;
  parallelFor(stream, pattern.rowCount, ceilDiv(kTaskWork, rowWork), [&](int64_t row, int64_t end) {
    for (; row < end; ++row)
      for (int64_t column = 0; column < width; ++column) {
        Candidate<Accumulator<T>> best;
        for (int64_t entry = offsets[row]; entry < offsets[row + 1]; ++entry)
          best = best.orBetter({widen(values[entry * width + column]), entry});
        columns[row * width + column] = best.winningColumn(pattern, offsets[row], offsets[row + 1]);
      }
  });
}

struct Kernels final : SegmentReduceKernels {
  int64_t tileSize(int64_t /*steps*/, int64_t /*outer*/, int64_t width) const override {
    constexpr uint64_t kTileElements = 1 << 17;
    // A single column is added in lanes.
    return std::clamp<int64_t>(std::bit_floor(kTileElements / width), 32,
                               width == 1 ? kLargestTile : kLongestRun);
  }

  void reduce(Stream &stream, const SegmentReduction &problem) const override {
    dispatch<OrderedTypes>(problem.values.dtype,
                           [&]<class T>() { reduceSegments<T>(stream, problem); });
  }

  void argmax(Stream &stream, const RowArgmax &problem) const override {
    dispatch<OrderedTypes>(problem.values.dtype, [&]<class T>() {
      argmaxRows(stream, problem.pattern, problem.values.as<T>(), problem.width, problem.columns);
    });
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(SegmentReduceKernels, Kernels)
