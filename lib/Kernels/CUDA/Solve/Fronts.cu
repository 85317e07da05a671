// Factors the fronts level by level, from the deepest. Only two levels are held at a time, as all
// children of one are in the next. Fronts of about one size share their launches.
#include "FrontKernels.cuh"

#include <algorithm>
#include <bit>
#include <numeric>

namespace sparse_mlir::kernels::cuda {
namespace {

/// The order of the fronts, and their places in memory.
struct Levels {
  explicit Levels(const FrontProblem &problem)
      : fronts(problem.fronts.size()), depths(fronts.size()), order(fronts.size()) {
    for (size_t number = fronts.size(); number-- > 0;) {
      int32_t parent = problem.fronts[number].parent;
      depths[number] = parent < 0 ? 0 : depths[parent] + 1;
    }
    std::vector<int64_t> elements(*std::max_element(depths.begin(), depths.end()) + 1);
    for (size_t number = 0; number < fronts.size(); ++number) {
      const Front &front = problem.fronts[number];
      int64_t &level = elements[depths[number]], &most = mostElements[depths[number] % 2];
      fronts[number] = {front, level, valueCount};
      most = std::max(most, level += int64_t{front.size()} * front.size());
      valueCount += problem.sides * front.valuesBefore(front.pivots);
    }
    std::iota(order.begin(), order.end(), 0);
    std::sort(order.begin(), order.end(), [&](int32_t a, int32_t b) {
      return std::pair(batchOf(a), fronts[a].pivots) > std::pair(batchOf(b), fronts[b].pivots);
    });
  }

  std::pair<int32_t, int> batchOf(int32_t number) const {
    return {depths[number],
            std::bit_width(static_cast<unsigned>(fronts[number].size() / kTileSide))};
  }

  std::vector<PlacedFront> fronts;
  std::vector<int32_t> depths;
  /// Within a batch, those with more pivots come first.
  std::vector<int32_t> order;
  /// Of the levels at even and at odd depths.
  int64_t mostElements[2] = {};
  int64_t valueCount = 0;
};

template <class T>
class Factoring {
public:
  Factoring(Stream &stream, Workspace &workspace, const FrontProblem &problem)
      : stream_(stream), workspace_(workspace), problem_(problem), levels_(problem) {}

  bool run() {
    constexpr size_t kMostInBatch = 65535;
    int64_t steps = problem_.fronts.back().firstPivot + problem_.fronts.back().pivots;
    T *memory[2] = {take<T>(levels_.mostElements[0]), take<T>(levels_.mostElements[1])};
    batch_.factors = take<T>(levels_.valueCount);
    batch_.inversePivots = take<T>(steps);
    load();
    const int32_t *members = upload<int32_t>(levels_.order);
    const std::vector<int32_t> &order = levels_.order;
    for (size_t begin = 0, end = 0; begin < order.size(); begin = end) {
      while (end < std::min(order.size(), begin + kMostInBatch) &&
             levels_.batchOf(order[end]) == levels_.batchOf(order[begin]))
        ++end;
      int parity = levels_.depths[order[begin]] % 2;
      batch_.members = members + begin;
      batch_.level = memory[parity];
      batch_.children = memory[1 - parity];
      factorBatch({order.data() + begin, end - begin});
    }
    if (stream_.read(batch_.hasFailed) != 0)
      return false;
    stream_.download(problem_.inversePivots, batch_.inversePivots, steps * sizeof(T));
    stream_.download(problem_.factors, batch_.factors, levels_.valueCount * sizeof(T));
    return true;
  }

private:
  template <class Element>
  Element *take(int64_t count) {
    return static_cast<Element *>(workspace_.borrow(count * sizeof(Element)));
  }

  template <class Element>
  const Element *upload(std::span<const Element> host) {
    Element *copy = take<Element>(host.size());
    stream_.upload(copy, host.data(), host.size_bytes());
    return copy;
  }

  void load() {
    batch_.fronts = upload<PlacedFront>(levels_.fronts);
    batch_.positionsInParent = upload(problem_.positionsInParent);
    for (int side = 0; side < problem_.sides; ++side) {
      batch_.offsets[side] = upload(problem_.offsets[side]);
      batch_.entries[side] = upload(problem_.entries[side]);
    }
    batch_.values = upload<T>({problem_.values.as<T>(), static_cast<size_t>(problem_.nnz)});
    batch_.hasFailed = take<int32_t>(1);
    stream_.setBytes(batch_.hasFailed, 0, sizeof(int32_t));
    batch_.bound = problem_.bound;
    batch_.sides = problem_.sides;
    batch_.mustBeDefinite = problem_.mustBeDefinite;
  }

  static LaunchShape grid(int64_t blocks, int64_t fronts, int threads = kBlockSize, int sides = 1) {
    return {dim3(static_cast<unsigned>(blocks), static_cast<unsigned>(fronts), sides),
            dim3(threads)};
  }

  void factorBatch(std::span<const int32_t> members) {
    int32_t pivots = levels_.fronts[members[0]].pivots, size = 0;
    for (int32_t number : members)
      size = std::max(size, levels_.fronts[number].size());
    auto countWithMorePivots = [&](int32_t first) {
      auto hasMore = [&](int32_t number) { return levels_.fronts[number].pivots > first; };
      return std::partition_point(members.begin(), members.end(), hasMore) - members.begin();
    };
    // Of the pivots from `first` on, a front has eliminated at least one.
    auto update = [&](Reach reach, int32_t first, int32_t end, int32_t panelEnd) {
      int64_t rest = ceilDiv(size - first - 1, kTileSide),
              panel = ceilDiv(panelEnd - end, kTileSide);
      int64_t down = reach == Reach::PanelRows ? panel : rest;
      int64_t across = reach == Reach::PanelColumns ? panel : rest;
      launch(stream_, updateTiles<T>,
             grid(down * across, countWithMorePivots(reach == Reach::Rest ? first : end)), batch_,
             FrontUpdate{first, end, panelEnd, reach, static_cast<int32_t>(down)});
    };
    LaunchShape byPivot = grid(ceilDiv(pivots, kColumnsInBlock), members.size());
    launch(stream_, addChildren<T>, grid(ceilDiv(size, kColumnsInBlock), members.size()), batch_);
    launch(stream_, addEntries<T>, byPivot, batch_);
    for (int32_t panel = 0; panel < pivots; panel += kPanelPivots) {
      int32_t panelEnd = std::min(panel + kPanelPivots, pivots);
      for (int32_t first = panel; first < panelEnd; first += kBlockPivots) {
        int64_t fronts = countWithMorePivots(first);
        int32_t end = std::min(first + kBlockPivots, panelEnd);
        launch(stream_, factorDiagonal<T>, grid(1, fronts), batch_, first);
        launch(stream_, factorRows<T>,
               grid(ceilDiv(size - first - 1, kRowsInBlock), fronts, kRowsInBlock, batch_.sides),
               batch_, first);
        update(Reach::PanelColumns, first, end, panelEnd);
        if (batch_.sides == 2)
          update(Reach::PanelRows, first, end, panelEnd);
      }
      update(Reach::Rest, panel, panelEnd, panelEnd);
    }
    launch(stream_, storeFactors<T>, byPivot, batch_);
  }

  Stream &stream_;
  Workspace &workspace_;
  const FrontProblem &problem_;
  const Levels levels_;
  FrontBatch<T> batch_ = {};
};

struct Kernels final : FrontalKernels {
  bool factor(Stream &stream, Workspace &workspace, const FrontProblem &problem) const override {
    if (isComplex(problem.values.dtype))
      return Factoring<Complex<double>>(stream, workspace, problem).run();
    return Factoring<double>(stream, workspace, problem).run();
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<Kernels>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
