// The outer positions and the width of a reduction together make its *columns*. The partial results
// of chunks wait in *slots*, `[tiles, columns]`.
#include "sparse-mlir/Kernels/Reduction/SegmentReduce.h"

#include "Kernels/Common/Core/Summation.h"
#include "Partials.h"
#include "RowArgmax.h"
#include "StagedTile.cuh"
#include "sparse-mlir/Support/Dispatch.h"

#include <bit>

namespace sparse_mlir::kernels::cuda {
namespace {

/// From this many columns on, a warp's lanes take different columns and not different entries.
constexpr int64_t kWideColumns = 16;

/// Where one column starts in the values and in the result.
template <class T>
struct Column {
  const T *values;
  T *result;

  __device__ Column(const SegmentReduction &problem, int64_t column) {
    int64_t skipped = problem.outer == 1 ? 0 : column / problem.width * problem.width;
    values = static_cast<const T *>(problem.values.data) + skipped * problem.itemCount +
             (column - skipped);
    result = static_cast<T *>(problem.result.data) + skipped * problem.schedule.segmentCount +
             (column - skipped);
  }
};

/// A block for each tile and slab. A fixed `kColumns` is only for sums with no outer dimension.
template <class T, int kColumns>
__global__ void __launch_bounds__(kBlockSize)
    reduceNarrow(SegmentReduction problem, Slabs slabs, bool areShort, Accumulator<T> *slots) {
  using Wide = Accumulator<T>;
  __shared__ StagedTile<Wide> staged;
  if constexpr (kColumns != kAnyColumns) {
    slabs = Slabs::of(kColumns);
    problem.outer = 1;
    problem.width = kColumns;
    problem.reducer = {Reduction::Sum};
  }
  Tile tile = problem.schedule.tile(slabs.block());
  Column<T> column(problem, slabs.column());
  staged.stageSegments(problem.schedule, tile, slabs);
  auto load = [&](const int (&entries)[kLoadBatch], T(&loaded)[kLoadBatch]) {
    int64_t items[kLoadBatch];
#pragma unroll
    for (int k = 0; k < kLoadBatch; ++k)
      items[k] = tile.firstEntry + entries[k];
    lookUp(problem.order, items);
#pragma unroll
    for (int k = 0; k < kLoadBatch; ++k)
      loaded[k] = column.values[items[k] * problem.width];
  };
  forEachLoaded<T>(0, (tile.endEntry - tile.firstEntry) << slabs.shift, slabs.shift, load,
                   [&](int element, T value) { staged.elements[element] = widen(value); });

  auto reduce = [&]<int kTeam>(Share share) {
    Wide total = problem.reducer.identity<Wide>();
    share.forEach<kTeam>(
        [&](int element) { total = problem.reducer(total, staged.elements[element]); });
    total = reduceColumnsOfTeam<kTeam>(total, problem.reducer, slabs);
    if (!share.leads || slabs.isPadding())
      return;
    T &target = column.result[(tile.firstSegment + share.segment) * problem.width];
    if (share.segment == 0 && tile.startsWithChunk)
      slots[slabs.block() * slabs.columns + slabs.column()] = total;
    else if (share.first < share.end)
      problem.deliver(target, total);
    else if (!problem.accumulates)
      target = T{};
  };
  if (slabs.columns == 1 && areShort)
    staged.template forEachSegment<1>(tile, slabs, reduce);
  else
    staged.template forEachSegment<kSmallTeam>(tile, slabs, reduce);
}

/// A warp's walk along a tile, each lane with `kWidth` columns of the current segment.
template <class T, int kWidth>
class WideWalk {
public:
  using Wide = Accumulator<T>;

  /// `result` and `slot` are null for a lane beyond the last column.
  __device__ WideWalk(const SegmentReduction &problem, const Tile &tile, T *result, Wide *slot)
      : problem_(problem), tile_(tile), result_(result), slot_(slot),
        segments_(tile.endSegment - tile.firstSegment), end_(endOf(0)), nextEnd_(endOf(1)) {
    clear();
  }

  /// Finishes the segments that end where the tile's `entry` begins.
  __device__ __forceinline__ void reach(int entry) {
    while (end_ == entry && segment_ < segments_) {
      if (result_)
        finishSegment();
      clear();
      begin_ = end_;
      end_ = nextEnd_;
      nextEnd_ = endOf(++segment_ + 1);
    }
  }

  __device__ __forceinline__ void add(Pack<T, kWidth> row) {
#pragma unroll
    for (int k = 0; k < kWidth; ++k)
      totals_[k] = kWidth > 1 ? Sum()(totals_[k], widen(row[k]))
                              : problem_.reducer(totals_[k], widen(row[k]));
  }

private:
  __device__ int endOf(int segment) const {
    int64_t next = std::min(tile_.firstSegment + segment + 1, tile_.endSegment);
    return std::min(problem_.schedule.offset(next), tile_.endEntry) - tile_.firstEntry;
  }

  __device__ void clear() {
#pragma unroll
    for (int k = 0; k < kWidth; ++k)
      totals_[k] = problem_.reducer.template identity<Wide>();
  }

  __device__ __forceinline__ void finishSegment() {
    T *target = result_ + (tile_.firstSegment + segment_) * problem_.width;
    if (segment_ == 0 && tile_.startsWithChunk) {
      storePack(slot_, totals_);
    } else if (!problem_.accumulates) {
      storePack(target, begin_ < end_ ? narrowPack<T>(totals_) : Pack<T, kWidth>{});
    } else if (begin_ < end_) {
      add(loadPack<kWidth>(target));
      storePack(target, narrowPack<T>(totals_));
    }
  }

  const SegmentReduction &problem_;
  const Tile &tile_;
  T *const result_;
  Wide *const slot_;
  const int segments_;
  int segment_ = 0;
  int begin_ = 0, end_, nextEnd_;
  Pack<Wide, kWidth> totals_;
};

/// A warp for each tile and slab of `32 * kWidth` columns; with a `kWidth` above 1, only for sums.
/// Rows are gathered in batches that run across the ends of segments.
template <class T, int kWidth>
__global__ void __launch_bounds__(kBlockSize)
    reduceWide(const __grid_constant__ SegmentReduction problem, int64_t slabs,
               Accumulator<T> *slots) {
  int lane = threadIdx.x % kWarpSize;
  int64_t warp = threadIndex() / kWarpSize;
  int64_t tileIndex = warp / slabs;
  if (tileIndex >= problem.schedule.tileCount)
    return;
  int64_t columns = problem.outer * problem.width;
  int64_t first = ((warp - tileIndex * slabs) * kWarpSize + lane) * kWidth;
  Column<T> column(problem, std::min(first, columns - kWidth));
  Tile tile = problem.schedule.tile(tileIndex);
  WideWalk<T, kWidth> walk(problem, tile, first < columns ? column.result : nullptr,
                           slots + tileIndex * columns + first);

  int entries = tile.endEntry - tile.firstEntry;
  int64_t start = 0;
  for (int base = 0; base < entries; base += kLoadBatch) {
    if (base % kWarpSize == 0)
      start = problem.itemOf(tile.firstEntry + std::min(base + lane, entries - 1)) * problem.width;
    Pack<T, kWidth> rows[kLoadBatch];
#pragma unroll
    for (int k = 0; k < kLoadBatch; ++k)
      rows[k] = loadPackOnce<kWidth>(column.values + shuffleFrom(start, base + k));
#pragma unroll
    for (int k = 0; k < kLoadBatch; ++k)
      if (base + k < entries) {
        walk.reach(base + k);
        walk.add(rows[k]);
      }
  }
  walk.reach(entries);
}

/// The partial results of one column, combined.
template <class Wide>
struct Merged {
  __device__ explicit Merged(const SegmentReduction &problem)
      : problem(problem), other(problem.reducer.identity<Wide>()), sum{other} {}

  __device__ void add(Wide partial) {
    if (problem.reducer.reduction == Reduction::Sum)
      sum.add(partial);
    else
      other = problem.reducer(other, partial);
  }
  __device__ Wide value() const {
    return problem.reducer.reduction == Reduction::Sum ? sum.value() : other;
  }

  const SegmentReduction &problem;
  Wide other;
  Total<Wide> sum;
};

/// A block looks at 32 tiles, and for one slab merges each cut segment that starts in them. Those
/// of a few chunks go side by side, with a thread for each column; a longer one takes the block.
template <class T>
__global__ void __launch_bounds__(kBlockSize)
    mergeChunks(const __grid_constant__ SegmentReduction problem, Slabs slabs,
                const Accumulator<T> *slots) {
  using Wide = Accumulator<T>;
  constexpr int kFewChunks = 32;
  const ScheduleView &schedule = problem.schedule;
  int64_t firstTile = int64_t{slabs.block()} * kWarpSize;
  int64_t ownTile = firstTile + threadIdx.x % kWarpSize;
  int64_t ownChunks = ownTile < schedule.tileCount ? schedule.chunksFrom(ownTile) : 0;
  auto partialsFrom = [&](int tile) {
    return slots + (firstTile + tile) * slabs.columns + slabs.column();
  };
  auto deliver = [&](int tile, Wide total) {
    int64_t segment = schedule.cuts[firstTile + tile].segment;
    if (!slabs.isPadding())
      problem.deliver(Column<T>(problem, slabs.column()).result[segment * problem.width], total);
  };

  int place = threadIdx.x >> slabs.shift;
  if (int64_t chunks = shuffleFrom(ownChunks, place);
      place < kWarpSize && chunks > 0 && chunks <= kFewChunks) {
    Merged<Wide> merged(problem);
#pragma unroll 4
    for (int chunk = 0; chunk < chunks; ++chunk)
      merged.add(partialsFrom(place)[chunk * slabs.columns]);
    deliver(place, merged.value());
  }
  for (LaneMask cut = warpBallot(ownChunks > kFewChunks); cut != 0; cut &= cut - 1) {
    int tile = firstLane(cut);
    auto load = [&](const int (&numbers)[kLoadBatch], Wide(&loaded)[kLoadBatch]) {
#pragma unroll
      for (int k = 0; k < kLoadBatch; ++k)
        loaded[k] = partialsFrom(tile)[numbers[k] * slabs.columns];
    };
    Merged<Wide> merged(problem);
    forEachLoaded<Wide>(0, shuffleFrom(ownChunks, tile) << slabs.shift, slabs.shift, load,
                        [&](int, Wide partial) { merged.add(partial); });
    Wide total = reduceColumnsOfBlock(merged.value(), problem.reducer, slabs);
    if (threadIdx.x < slabs.width())
      deliver(tile, total);
  }
}

template <class T, int kWidth>
void launchWide(Stream &stream, const SegmentReduction &problem, Accumulator<T> *slots) {
  int64_t columns = problem.outer * problem.width;
  if constexpr (kWidth > 1) {
    bool fillsWarp = problem.width % kWidth == 0 && columns > kWarpSize * kWidth / 2;
    if (!fillsWarp || problem.reducer.reduction != Reduction::Sum)
      return launchWide<T, kWidth / 2>(stream, problem, slots);
  }
  int64_t slabs = ceilDiv(columns, kWarpSize * kWidth);
  launch(stream, reduceWide<T, kWidth>, threads(problem.schedule.tileCount * slabs * kWarpSize),
         problem, slabs, slots);
}

template <class T>
void launchMerge(Stream &stream, const SegmentReduction &problem, const Accumulator<T> *slots) {
  constexpr int kSectorColumns = 8;
  Slabs slabs = Slabs::of(problem.outer * problem.width, kSectorColumns);
  launch(stream, mergeChunks<T>,
         blocks(ceilDiv(problem.schedule.tileCount, kWarpSize) * slabs.count), problem, slabs,
         slots);
}

template <class T>
void reduceSegments(Stream &stream, const SegmentReduction &problem) {
  const ScheduleView &schedule = problem.schedule;
  int64_t columns = problem.outer * problem.width;
  auto *slots = stream.scratch<Accumulator<T>>(schedule.tileCount * columns);
  if (columns >= kWideColumns) {
    launchWide<T, kIsFloat<T> && sizeof(T) <= 4 ? 4 : 1>(stream, problem, slots);
  } else {
    Slabs slabs = Slabs::of(columns);
    bool areShort = schedule.entryCount < kSmallTeam * schedule.segmentCount;
    auto kernel = reduceNarrow<T, kAnyColumns>;
    // The usual counts of columns have kernels of their own, with far less address arithmetic.
    if constexpr (std::is_same_v<T, float>)
      if (problem.outer == 1 && problem.reducer.reduction == Reduction::Sum)
        kernel = columns == 1 ? reduceNarrow<T, 1> : columns == 4 ? reduceNarrow<T, 4> : kernel;
    launch(stream, kernel, blocks(schedule.tileCount * slabs.count), problem, slabs, areShort,
           slots);
  }
  if (problem.mayHaveChunks)
    launchMerge<T>(stream, problem, slots);
}

struct Kernels final : SegmentReduceKernels {
  int64_t tileSize(int64_t steps, int64_t outer, int64_t width) const override {
    if (outer * width < kWideColumns)
      return kTileElements / Slabs::of(outer * width).width();
    // A warp walks its tile alone, so a small problem needs small tiles to fill the device.
    constexpr int64_t kEnoughTiles = 1 << 14;
    return std::clamp<int64_t>(std::bit_floor<uint64_t>(steps / kEnoughTiles), 32, 256);
  }

  void reduce(Stream &stream, const SegmentReduction &problem) const override {
    dispatch<OrderedTypes>(problem.values.dtype,
                           [&]<class T>() { reduceSegments<T>(stream, problem); });
  }

  int64_t argmaxTileSize(int64_t width) const override {
    return kTileElements / Slabs::of(width).width();
  }

  void argmax(Stream &stream, const RowArgmax &problem) const override {
    argmaxOfRows(stream, problem);
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace

void joinChunks(Stream &stream, const ScheduleView &schedule, Reduction reduction,
                const void *chunks, Array result, int64_t width) {
  SegmentReduction problem{schedule, Array(), {}, result, 1, 0, width, {reduction}, false, true};
  dispatch<TypeList<float, double>>(result.dtype, [&]<class T>() {
    launchMerge<T>(stream, problem, static_cast<const T *>(chunks));
  });
}

} // namespace sparse_mlir::kernels::cuda
