// The tensor cores mark the pairs that may be neighbours. A warp for each row then measures those
// that are open, one in each lane.
#include "FilterTiles.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

/// `measurePoints`, in fewer loads where the points allow. Each lane reads another row of them.
__device__ __forceinline__ double measureFeatures(const Clouds &clouds, int32_t a, int32_t b) {
  const auto *quads = static_cast<const float4 *>(clouds.coordinates.data);
  if (clouds.coordinates.dtype != DType::F32 || clouds.dims % 4 != 0 ||
      reinterpret_cast<uintptr_t>(quads) % sizeof(float4) != 0)
    return measurePoints(clouds, a, b);
  int64_t count = clouds.dims / 4;
  double sum = 0;
#pragma unroll 4
  for (int quad = 0; quad < count; ++quad) {
    float4 from = __ldg(quads + a * count + quad), to = __ldg(quads + b * count + quad);
    sum = addSquare(sum, double{from.x} - to.x);
    sum = addSquare(sum, double{from.y} - to.y);
    sum = addSquare(sum, double{from.z} - to.z);
    sum = addSquare(sum, double{from.w} - to.w);
  }
  return sum;
}

/// The marks of one row, of which each lane takes every `kWarpSize`th leaf.
struct MarkedRow {
  __device__ MarkedRow(const Filter &filter, int64_t row)
      : filter(filter), place(filter.rows.begin + static_cast<int32_t>(row)),
        point(filter.clouds.pointAt(place)), cloud(filter.clouds.cloudAt(place)),
        leaves(nodesOf(cloud, 0)), marks(filter.marksOf(place)) {}

  /// Of the places that may be neighbours at all. There are none beyond the cloud.
  __device__ Marks at(int32_t leaf) const {
    if (leaf >= leaves.end)
      return {};
    LaneMask eligible = eligibleIn(leaf, cloud, place, filter.query.loops != 0);
    Marks all = marks[leaf - leaves.begin];
    return {all.possible & eligible, all.sure & eligible};
  }

  /// Measures the open pairs, and calls `take(place, neighbour, isOne)` in all lanes for each
  /// warpful of them.
  template <class Take>
  __device__ __forceinline__ void measureOpen(const Take &take) const {
    int64_t measured = 0;
    for (int32_t first = leaves.begin; first < leaves.end; first += kWarpSize) {
      Marks own = at(first + laneNumber());
      LaneMask open = own.possible & ~own.sure;
      if (!warpAny(open != 0))
        continue;
      int end = warpPrefixSum(countLanes(open)), total = shuffleFrom(end, kWarpSize - 1);
      for (int taken = 0; taken < total; taken += kWarpSize) {
        bool isOne = taken + laneNumber() < total;
        int number = min(taken + laneNumber(), total - 1), holder = 0;
#pragma unroll
        for (int step = kWarpSize / 2; step > 0; step /= 2)
          holder += shuffleFrom(end, holder + step - 1) <= number ? step : 0;
        LaneMask lanes = shuffleFrom(open, holder);
        for (int later = shuffleFrom(end, holder) - 1 - number; later > 0; --later)
          lanes ^= LaneMask{1} << lastLane(lanes);
        int32_t other = (first + holder) * kFanOut + lastLane(lanes);
        int32_t otherPoint = filter.clouds.pointAt(other);
        take(other, Neighbour{measureFeatures(filter.clouds, point, otherPoint), otherPoint},
             isOne);
      }
      measured += total;
    }
    Progress &progress = *filter.counts.progress;
    if (laneNumber() == 0 && measured > openPairsAllowed(filter.query) &&
        addAtomically(progress.open, measured) > filter.mostOpen)
      progress.outcome = SearchOutcome::Stopped;
  }

  const Filter &filter;
  const int32_t place, point;
  const PlaceRange cloud, leaves;
  Marks *const marks;
};

template <class Nearest>
__global__ void __launch_bounds__(kRowThreads)
    listNearest(const __grid_constant__ Filter filter, NearestRoom room, PatternView graph) {
  for (int64_t number = warpIndex(); number < filter.rows.size(); number += warpCount()) {
    if (filter.counts.progress->isStopped())
      return;
    MarkedRow row(filter, number);
    Nearest nearest(room, filter.query.k);
    row.measureOpen([&](int32_t, Neighbour other, bool isOne) { nearest.offer(other, isOne); });
    nearest.write(graph.columns, IndexArray(graph.offsets)[row.point],
                  filter.query.nearestIn(row.cloud.size()));
  }
}

/// Makes the open pairs that are within the radius sure. With `isCounting` it counts the rows too.
__global__ void __launch_bounds__(kRowThreads)
    settleWithin(const __grid_constant__ Filter filter, bool isCounting) {
  Progress &progress = *filter.counts.progress;
  if (warpIndex() >= filter.rows.size() || progress.isStopped())
    return;
  MarkedRow row(filter, warpIndex());
  int count = 0;
  for (int32_t leaf = row.leaves.begin + laneNumber(); leaf < row.leaves.end; leaf += kWarpSize)
    count += countLanes(row.at(leaf).sure);
  warpSync();
  row.measureOpen([&, limit = progress.limit](int32_t place, Neighbour other, bool isOne) {
    if (isOne && other.measure <= limit) {
      atomicOr(&row.marks[place / kFanOut - row.leaves.begin].sure, LaneMask{1} << place % kFanOut);
      ++count;
    }
  });
  count = warpSum(count);
  if (isCounting && laneNumber() == 0) {
    filter.counts.starts[row.point] = count;
    progress.noteRow(count, filter.query.mostPairs);
  }
}

__global__ void __launch_bounds__(kRowThreads)
    listWithin(const __grid_constant__ Filter filter, PatternView graph) {
  if (warpIndex() >= filter.rows.size())
    return;
  MarkedRow row(filter, warpIndex());
  int64_t start = beginRow(graph, filter.counts.starts, row.point);
  for (int32_t first = row.leaves.begin; first < row.leaves.end; first += kWarpSize) {
    int32_t leaf = first + laneNumber();
    LaneMask lanes = row.at(leaf).sure;
    int end = warpPrefixSum(countLanes(lanes));
    for (int64_t entry = start + end - countLanes(lanes); lanes != 0; lanes &= lanes - 1)
      IndexArray(graph.columns)
          .set(entry++, filter.clouds.pointAt(leaf * kFanOut + firstLane(lanes)));
    start += shuffleFrom(end, kWarpSize - 1);
  }
}

/// Takes the rows in bands, so that their marks need no memory for all pairs.
class Bands {
public:
  Bands(Stream &stream, const Clouds &clouds, const SearchQuery &query, int64_t pairs)
      : filter{clouds, query, Counts(stream, query.radius ? clouds.count : 0, query)},
        stream_(stream) {
    constexpr int64_t kMostMarks = int64_t{1} << 24, kBusyWarps = 4096, kMostTeams = 65535;
    // A tree measures about so many pairs in the time of one open pair.
    constexpr int64_t kTreeAdvantage = 8;
    int64_t places = roundUp(clouds.count, kFanOut);
    filter.chunks = static_cast<int32_t>(ceilDiv(clouds.dims, Filter::kChunk));
    filter.halves = stream.scratch<Half>(places * filter.chunks * Filter::kChunk);
    filter.shares = stream.scratch<Interval>(places);
    filter.limits = stream.scratch<Interval>(places);
    filter.rowLeaves = clouds.largest / kFanOut + 2;
    int64_t leastTeams = ceilDiv(3 * (int64_t{query.k} + 1), kFanOut);
    int64_t perRow = filter.rowLeaves + (query.radius ? 0 : leastTeams * kFanOut / 2);
    int64_t marks = std::min(kMostMarks, query.mostPairs / 16);
    rows_ = static_cast<int32_t>(std::min(places, roundUp(marks / perRow + 1, kFanOut)));
    filter.teams =
        static_cast<int32_t>(std::min({std::max(leastTeams, kBusyWarps * kFanOut / rows_),
                                       int64_t{filter.rowLeaves}, kMostTeams}));
    filter.marks = stream.scratch<Marks>(int64_t{rows_} * filter.rowLeaves);
    if (!query.radius)
      filter.minima = stream.scratch<float>(int64_t{rows_} * filter.teams * kFanOut);
    filter.mostOpen = pairs / kTreeAdvantage;
    launch(stream, approximate, warps(places / Filter::kPlaces), filter);
  }

  bool isOne() const { return rows_ >= filter.clouds.count; }

  template <class Body>
  void forEach(const Body &body) {
    for (int32_t first = 0; first < filter.clouds.count; first += rows_) {
      filter.rows = {first, std::min(first + rows_, filter.clouds.count)};
      body();
    }
  }

  void launchTiles(void (*kernel)(Filter)) const {
    LaunchShape shape = warps(ceilDiv(filter.rows.size(), kFanOut));
    shape.grid.y = filter.teams;
    launch(stream_, kernel, shape, filter);
  }

  Filter filter;

private:
  Stream &stream_;
  int32_t rows_;
};

struct FilterSearch final : FilterSearchKernels {
  int advantage(int32_t dims) const override { return std::min(2 * dims, 128); }
  int64_t smallCloud() const override { return 65536; }

  SearchOutcome findNearest(Stream &stream, const Clouds &clouds, const SearchQuery &query,
                            int64_t pairs, const PatternView &graph) const override {
    Bands bands(stream, clouds, query, pairs);
    const Filter &filter = bands.filter;
    NearestRoom room(stream, clouds.count, query);
    bands.forEach([&] {
      bands.launchTiles(findMinima);
      launch(stream, limitByMinima, warps(filter.rows.size()), filter);
      bands.launchTiles(markPairs);
      launch(stream, room.piles ? listNearest<ManyNearest> : listNearest<FewNearest>,
             warps(std::min<int64_t>(room.warps, filter.rows.size())), filter, room, graph);
    });
    return stream.read(filter.counts.progress).outcome;
  }

  SearchOutcome findWithin(Stream &stream, const Clouds &clouds, const SearchQuery &query,
                           int64_t pairs, AllocateGraph allocate) const override {
    Bands bands(stream, clouds, query, pairs);
    Filter &filter = bands.filter;
    auto settle = [&](bool isCounting) {
      bands.launchTiles(markPairs);
      launch(stream, settleWithin, warps(filter.rows.size()), filter, isCounting);
    };
    bands.forEach([&] { settle(true); });
    Progress progress = filter.counts.finish(stream);
    if (progress.outcome != SearchOutcome::Done)
      return progress.outcome;
    PatternView graph = allocate(progress.pairs);
    filter.mostOpen = INT64_MAX;
    bands.forEach([&] {
      if (!bands.isOne())
        settle(false);
      launch(stream, listWithin, warps(filter.rows.size()), filter, graph);
    });
    return SearchOutcome::Done;
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<FilterSearch>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
