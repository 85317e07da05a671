// A warp walks the tree for one point, with a node's children across its lanes.
#include "Kernels/Common/Search/Clouds.h"
#include "Rows.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

struct TreeQuery {
  Clouds clouds;
  SearchTree tree;
  SearchQuery query;
};

/// Counts the points whose measure is at most a limit, and lists them if it has columns.
struct Within {
  static constexpr bool kWantsNearFirst = false;

  __device__ Neighbour bound() const { return {limit, kNoPoint}; }
  __device__ void offer(Neighbour offered, bool isEligible) {
    bool isWithin = isEligible && offered.measure <= limit;
    LaneMask lanes = warpBallot(isWithin);
    if (columns && isWithin)
      columns.set(start + size + countLanes(lanes & lanesBelow(laneNumber())), offered.point);
    size += countLanes(lanes);
  }

  double limit;
  IndexArray columns = Array();
  int64_t start = 0;
  int32_t size = 0;
};

/// The lane among `lanes` that has the least neighbour.
__device__ __forceinline__ int nearestLane(LaneMask lanes, Neighbour own) {
  // Measures are not negative, and so their bits ascend with them.
  auto bits = bitCast<int64_t>(own.measure);
  int words[] = {static_cast<int>(bits >> 32), static_cast<int>(bits) ^ INT_MIN, own.point};
#pragma unroll
  for (int word : words) {
    if ((lanes & (lanes - 1)) == 0)
      break;
    lanes &= warpBallot(word == warpMin(lanes >> laneNumber() & 1 ? word : INT_MAX));
  }
  return firstLane(lanes);
}

/// Offers a collector each point of a cloud that may come before its bound.
template <class Collector>
class Walk {
public:
  __device__ Walk(const TreeQuery &search, int32_t place, Collector &collector)
      : search_(search), collector_(collector), cloud_(search.clouds.cloudAt(place)), place_(place),
        own_(search.tree.coordinates + coordinateAt(place, search.clouds.dims, 0)) {
#pragma unroll
    for (int axis = 0; axis < kHeldAxes; ++axis)
      held_[axis] = axis < search.clouds.dims ? own_[axis * kFanOut] : 0;
  }

  /// Returns how many groups it has measured.
  __device__ __forceinline__ int32_t run(int32_t mostSteps = INT_MAX) {
    stepsLeft_ = mostSteps;
    if (search_.tree.levelCount > 0) {
      visitGroup<SearchTree::kMostLevels - 1>(0);
    } else {
      for (PlaceRange leaves = nodesOf(cloud_, 0); leaves.begin < leaves.end; ++leaves.begin)
        visitLeaf(leaves.begin);
    }
    return mostSteps - stepsLeft_;
  }

private:
  /// To this lane's point of a group, or with two `kEnds` to the nearest place in its box.
  template <int kEnds>
  __device__ __forceinline__ double measureLane(const double *groups, int32_t group) {
    int dims = search_.clouds.dims;
    const double *lane = groups + int64_t{group} * dims * kEnds * kFanOut + laneNumber();
    --stepsLeft_;
    if (dims <= kHeldAxes) {
      double sum = 0;
#pragma unroll
      for (int axis = 0; axis < kHeldAxes; ++axis) {
        const double *low = lane + axis * kEnds * kFanOut;
        double other = axis < dims ? __ldg(low) : 0;
        if constexpr (kEnds == 2)
          other = clampTo(held_[axis], other, axis < dims ? __ldg(low + kFanOut) : 0);
        sum = addSquare(sum, held_[axis] - other);
      }
      if (search_.clouds.coordinates.dtype != DType::F64 || isPlain(sum))
        return sum;
    }
    return measure(search_.clouds.coordinates.dtype, dims, [&](int axis) {
      const double *low = lane + int64_t{axis} * kEnds * kFanOut;
      double own = __ldg(own_ + int64_t{axis} * kFanOut);
      return Ends{own, kEnds == 1 ? __ldg(low) : clampTo(own, __ldg(low), __ldg(low + kFanOut))};
    });
  }

  __device__ __forceinline__ void visitLeaf(int32_t leaf) {
    int32_t place = leaf * kFanOut + laneNumber(), point = __ldg(search_.tree.points + place);
    bool isEligible =
        place >= cloud_.begin && place < cloud_.end && (search_.query.loops || place != place_);
    collector_.offer({measureLane<1>(search_.tree.coordinates, leaf), point}, isEligible);
  }

  /// A level in which the cloud has one node is passed through, and need not exist.
  template <int kLevel>
  __device__ __forceinline__ void visitGroup(int32_t group) {
    PlaceRange nodes = nodesOf(cloud_, kLevel);
    int32_t first = group * kFanOut;
    LaneMask lanes = lanesIn(first, nodes.begin, nodes.end);
    Neighbour own = {0, 0};
    if (nodes.size() > 1) {
      own.point = __ldg(search_.tree.lowest[kLevel] + first + laneNumber());
      own.measure = measureLane<2>(search_.tree.boxes[kLevel], group);
      lanes &= warpBallot(own < collector_.bound());
    }
    while (lanes != 0 && stepsLeft_ > 0) {
      int lane = Collector::kWantsNearFirst ? nearestLane(lanes, own) : firstLane(lanes);
      if constexpr (kLevel == 0)
        visitLeaf(first + lane);
      else
        visitGroup<kLevel - 1>(first + lane);
      lanes &= ~(LaneMask{1} << lane);
      if (Collector::kWantsNearFirst && lanes != 0)
        lanes &= warpBallot(own < collector_.bound());
    }
  }

  const TreeQuery &search_;
  Collector &collector_;
  const PlaceRange cloud_;
  const int32_t place_;
  /// The point's coordinates, `kFanOut` apart.
  const double *const own_;
  /// The first of them, or 0, in registers. Points in space need no loop over their axes.
  static constexpr int kHeldAxes = 3;
  double held_[kHeldAxes];
  int32_t stepsLeft_ = 0;
};

/// Which rows a kernel takes: all, or with `steps` a few whose steps it adds up there.
struct RowSample {
  int64_t rows;
  int32_t stride = 1, mostSteps = INT_MAX;
  int64_t *steps = nullptr;

  __device__ int32_t placeOf(int64_t row) const {
    return static_cast<int32_t>(row) * stride + stride / 2;
  }
};

template <class Nearest>
__global__ void __launch_bounds__(kRowThreads, 6)
    listNearest(const __grid_constant__ TreeQuery search, RowSample sample, NearestRoom room,
                PatternView graph) {
  for (int64_t row = warpIndex(); row < sample.rows; row += warpCount()) {
    int32_t place = sample.placeOf(row);
    Nearest nearest(room, search.query.k);
    int32_t steps = Walk(search, place, nearest).run(sample.mostSteps);
    if (!sample.steps)
      nearest.write(graph.columns, IndexArray(graph.offsets)[search.tree.points[place]],
                    search.query.nearestIn(search.clouds.cloudAt(place).size()));
    else if (laneNumber() == 0)
      addAtomically(*sample.steps, steps);
  }
}

__global__ void __launch_bounds__(kRowThreads)
    countWithin(const __grid_constant__ TreeQuery search, RowSample sample, Counts counts) {
  if (warpIndex() >= sample.rows || counts.progress->isStopped())
    return;
  int32_t place = sample.placeOf(warpIndex());
  Within within{counts.progress->limit};
  int32_t steps = Walk(search, place, within).run(sample.mostSteps);
  if (laneNumber() > 0)
    return;
  if (sample.steps) {
    addAtomically(*sample.steps, steps);
  } else {
    counts.starts[search.tree.points[place]] = within.size;
    counts.progress->noteRow(within.size, search.query.mostPairs);
  }
}

__global__ void __launch_bounds__(kRowThreads)
    listWithin(const __grid_constant__ TreeQuery search, Counts counts, PatternView graph) {
  if (warpIndex() >= search.clouds.count)
    return;
  auto place = static_cast<int32_t>(warpIndex());
  int32_t point = search.tree.points[place];
  Within within{counts.progress->limit, graph.columns, beginRow(graph, counts.starts, point)};
  if (within.start == counts.starts[point + 1])
    return;
  Walk(search, place, within).run();
  if (search.tree.levelCount > 0)
    sortRow(graph.columns, within.start, within.size);
}

__global__ void beginSearch(SearchQuery query, Progress *progress) {
  double radius = query.radius.data ? readReal(query.radius, 0) : 0;
  if (!(radius >= 0))
    report(query.badRadius, 0, bitCast<int64_t>(radius));
  bool isFaulty = *static_cast<volatile int32_t *>(&query.badPoint.fault->check) != 0;
  *progress = {0,
               0,
               0,
               radius,
               isFaulty ? 0 : measureOfRadius(radius),
               isFaulty ? SearchOutcome::Stopped : SearchOutcome::Done};
}

void launchNearest(Stream &stream, const TreeQuery &search, RowSample sample,
                   const PatternView &graph) {
  NearestRoom room(stream, sample.rows, search.query);
  launch(stream, room.piles ? listNearest<ManyNearest> : listNearest<FewNearest>, warps(room.warps),
         search, sample, room, graph);
}

struct TreeSearch final : TreeSearchKernels {
  bool wantsLevels(const Clouds &clouds, int64_t pairs) const override {
    // Building them takes dozens of launches, in which time this much can simply be measured.
    constexpr int64_t kLeastTypicalSize = 1024, kLeastWork = 400'000'000;
    return pairs > kLeastTypicalSize * clouds.count &&
           pairs > kLeastWork / std::max(clouds.dims, 3);
  }

  int64_t estimateSteps(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                        const SearchQuery &query, int32_t mostSteps) const override {
    int32_t rows = std::min(clouds.count, 128);
    Counts counts(stream, 0, query);
    RowSample sample = {rows, clouds.count / rows, mostSteps, &counts.progress->pairs};
    if (query.radius)
      launch(stream, countWithin, warps(rows), TreeQuery{clouds, tree, query}, sample, counts);
    else
      launchNearest(stream, {clouds, tree, query}, sample, {});
    return stream.read(sample.steps) / rows;
  }

  void findNearest(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                   const SearchQuery &query, const PatternView &graph) const override {
    launchNearest(stream, {clouds, tree, query}, {clouds.count}, graph);
  }

  SearchOutcome findWithin(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                           const SearchQuery &query, AllocateGraph allocate) const override {
    TreeQuery search = {clouds, tree, query};
    Counts counts(stream, clouds.count, query);
    launch(stream, countWithin, warps(clouds.count), search, RowSample{clouds.count}, counts);
    Progress progress = counts.finish(stream);
    if (progress.outcome != SearchOutcome::Done)
      return progress.outcome;
    PatternView graph = allocate(progress.pairs);
    if (clouds.count == 0)
      stream.setBytes(graph.offsets.data, 0, sizeOf(graph.indexType()));
    launch(stream, listWithin, warps(clouds.count), search, counts, graph);
    return SearchOutcome::Done;
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<TreeSearch>();

} // namespace

Counts::Counts(Stream &stream, int32_t points, const SearchQuery &query)
    : starts(stream.scratch<int64_t>(points + int64_t{sizeof(Progress) / sizeof(int64_t)})),
      progress(reinterpret_cast<Progress *>(starts + points)) {
  launch(stream, beginSearch, blocks(1, 1), query, progress);
}

} // namespace sparse_mlir::kernels::cuda
