// Each point walks the tree on its own, with a node's children across the vector lanes.
#include "Kernels/CPU/Core/EachTarget.h"
#include "Kernels/Common/Search/Clouds.h"
#include "Nearest.h"
#include "RadiusRows.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// Collects the points whose measure is at most a limit.
struct Within {
  static constexpr bool kWantsNearFirst = false;

  Neighbour bound() const { return {limit, kNoPoint}; }
  HWY_INLINE void offer(const double *, const int32_t *points, uint32_t lanes) const {
    row.add(points, lanes);
  }

  double limit;
  RowBuffer &row;
};

/// Offers a collector each point of a cloud that may come before its bound.
template <class Collector>
class Walk {
public:
  Walk(const Clouds &clouds, const SearchTree &tree, const SearchQuery &query, int32_t place,
       Collector &collector)
      : tree_(tree), collector_(collector), cloud_(clouds.cloudAt(place)), place_(place),
        dims_(clouds.dims), own_(tree.coordinates + coordinateAt(place, clouds.dims, 0)),
        mayBeExtreme_(clouds.coordinates.dtype == DType::F64), loops_(query.loops != 0) {}

  /// Returns how many groups it has measured.
  int32_t run(int32_t mostSteps = INT32_MAX) {
    stepsLeft_ = mostSteps;
    int level = 0;
    while (level + 1 < tree_.levelCount && nodesOf(cloud_, level + 1).size() > 1)
      ++level;
    if (tree_.levelCount > 0 && nodesOf(cloud_, 0).size() > 2) {
      visitGroup(level, nodesOf(cloud_, level).begin >> kFanOutBits);
    } else {
      for (PlaceRange leaves = nodesOf(cloud_, 0); leaves.begin < leaves.end; ++leaves.begin)
        visitLeaf(leaves.begin);
    }
    return mostSteps - stepsLeft_;
  }

private:
  /// `measure` for `kFanOut` points, or with two `kEnds` for the nearest places in so many boxes.
  template <int kEnds>
  HWY_INLINE void measureGroup(const double *group, double *measures) {
    constexpr int kLanes = kGroupLanes<double>, kVectors = std::min(8, kFanOut / kLanes);
    GroupTag<double> d;
    --stepsLeft_;
    for (int first = 0; first < kFanOut; first += kVectors * kLanes) {
      hn::Vec<GroupTag<double>> sums[kVectors];
#pragma GCC unroll 8
      for (auto &sum : sums)
        sum = hn::Zero(d);
      for (int64_t axis = 0; axis < dims_; ++axis) {
        auto own = hn::Set(d, own_[axis * kFanOut]);
#pragma GCC unroll 8
        for (int vector = 0; vector < kVectors; ++vector) {
          const double *at = group + axis * kEnds * kFanOut + first + vector * kLanes;
          auto other = hn::Load(d, at);
          if constexpr (kEnds == 2)
            other = hn::Min(hn::Max(own, other), hn::Load(d, at + kFanOut));
          auto gap = hn::Sub(own, other);
          sums[vector] = hn::Add(sums[vector], hn::Mul(gap, gap));
        }
      }
#pragma GCC unroll 8
      for (int vector = 0; vector < kVectors; ++vector)
        hn::Store(sums[vector], d, measures + first + vector * kLanes);
    }
    if (mayBeExtreme_)
      measureExtremes(group, kEnds, measures);
  }

  void measureExtremes(const double *group, int ends, double *measures) const {
    uint32_t lanes = lanesAtMost(measures, kLeastPlain) | ~lanesAtMost(measures, kMostPlain);
    for (; lanes != 0; lanes &= lanes - 1) {
      int lane = std::countr_zero(lanes);
      if (!isPlain(measures[lane]))
        measures[lane] = measureExtreme(measures[lane] > 1, dims_, [&](int64_t axis) {
          const double *low = group + axis * ends * kFanOut + lane;
          double own = own_[axis * kFanOut];
          return Ends{own, clampTo(own, low[0], low[(ends - 1) * kFanOut])};
        });
    }
  }

  HWY_INLINE void visitLeaf(int32_t leaf) {
    HWY_ALIGN double measures[kFanOut];
    measureGroup<1>(tree_.coordinates + int64_t{leaf} * dims_ * kFanOut, measures);
    uint32_t lanes = lanesAtMost(measures, collector_.bound().measure);
    collector_.offer(measures, tree_.points + int64_t{leaf} * kFanOut,
                     lanes & eligibleIn(leaf, cloud_, place_, loops_));
  }

  /// The nearest of the children in `lanes`, or of equals the one with the lowest point.
  static int nearestOf(uint32_t lanes, const double *measures, const int32_t *lowest) {
    double least = kInfinity;
    for (uint32_t rest = lanes; rest != 0; rest &= rest - 1)
      least = std::min(least, measures[std::countr_zero(rest)]);
    lanes &= lanesAtMost(measures, least);
    int best = std::countr_zero(lanes);
    while ((lanes &= lanes - 1) != 0)
      best = lowest[std::countr_zero(lanes)] < lowest[best] ? std::countr_zero(lanes) : best;
    return best;
  }

  void visitGroup(int level, int32_t group) {
    HWY_ALIGN double measures[kFanOut];
    measureGroup<2>(tree_.boxes[level] + int64_t{group} * dims_ * 2 * kFanOut, measures);
    int32_t first = group * kFanOut;
    const int32_t *lowest = tree_.lowest[level] + first;
    PlaceRange nodes = nodesOf(cloud_, level);
    uint32_t lanes = lanesIn(first, nodes.begin, nodes.end);
    lanes &= lanesAtMost(measures, collector_.bound().measure);
    // The point's own node comes first, before there is a bound.
    int32_t own = (place_ >> SearchTree::spanBits(level)) - first;
    while (lanes != 0 && stepsLeft_ > 0) {
      int lane = std::countr_zero(lanes);
      if (Collector::kWantsNearFirst && own >= 0 && own < kFanOut) {
        lane = std::exchange(own, -1);
      } else if (Collector::kWantsNearFirst) {
        lane = nearestOf(lanes, measures, lowest);
        if (!(Neighbour{measures[lane], lowest[lane]} < collector_.bound()))
          return;
      }
      if (level == 0)
        visitLeaf(first + lane);
      else
        visitGroup(level - 1, first + lane);
      lanes &= ~(1U << lane);
      if constexpr (Collector::kWantsNearFirst)
        lanes &= lanesAtMost(measures, collector_.bound().measure);
    }
  }

  const SearchTree &tree_;
  Collector &collector_;
  const PlaceRange cloud_;
  const int32_t place_, dims_;
  /// The point's coordinates, `kFanOut` apart.
  const double *const own_;
  const bool mayBeExtreme_, loops_;
  int32_t stepsLeft_ = 0;
};

Clouds inOrderOf(const SearchTree &tree, Clouds clouds) {
  clouds.order = tree.points;
  return clouds;
}

struct TreeSearch final : TreeSearchKernels {
  static constexpr int32_t kGrain = 256;

  bool wantsLevels(const Clouds &clouds, int64_t pairs) const override {
    constexpr int64_t kLeastTypicalSize = 192;
    return pairs > kLeastTypicalSize * clouds.count;
  }

  int64_t estimateSteps(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                        const SearchQuery &query, int32_t mostSteps) const override {
    constexpr int64_t kRows = 64;
    double limit = query.radius ? measureOfRadius(checkedRadius(query).value_or(0)) : 0;
    Nearest::Room room(stream, query.k);
    std::atomic<int64_t> steps = 0;
    parallelTasks(stream, kRows, [&](int64_t row, int thread) {
      auto place = static_cast<int32_t>((2 * row + 1) * clouds.count / (2 * kRows));
      RowBuffer uncollected{nullptr, -1};
      Within within{limit, uncollected};
      Nearest nearest(room, thread, query.k);
      steps += query.radius ? Walk(clouds, tree, query, place, within).run(mostSteps)
                            : Walk(clouds, tree, query, place, nearest).run(mostSteps);
    });
    return steps / kRows;
  }

  void findNearest(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                   const SearchQuery &query, const PatternView &graph) const override {
    Nearest::Room room(stream, query.k);
    PerThread<int32_t> spare(stream, query.k);
    Clouds ordered = inOrderOf(tree, clouds);
    parallelForEach(stream, clouds.count, kGrain, [&](int64_t place, int thread) {
      prefetchRows(graph, ordered, place);
      Nearest nearest(room, thread, query.k);
      Walk(clouds, tree, query, place, nearest).run();
      writeRow(graph, tree.points[place], nearest.finish(),
               query.nearestIn(clouds.cloudAt(place).size()), spare[thread]);
    });
  }

  SearchOutcome findWithin(Stream &stream, const Clouds &clouds, const SearchTree &tree,
                           const SearchQuery &query, AllocateGraph allocate) const override {
    std::optional<double> radius = checkedRadius(query);
    if (!radius)
      return SearchOutcome::Stopped;
    double limit = measureOfRadius(*radius);
    auto find = [&](PlaceRange places, int, RowBuffer &rows, RadiusRows::EndRow endRow) {
      for (int32_t place = places.begin; place < places.end; ++place) {
        Within within{limit, rows};
        Walk(clouds, tree, query, place, within).run();
        endRow(place);
      }
      return true;
    };
    return RadiusRows(stream, inOrderOf(tree, clouds), kGrain, query.mostPairs, find).run(allocate);
  }
};

} // namespace
} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_REGISTER_EACH_TARGET(TreeSearchKernels, TreeSearch)
