#include "Hierarchy.h"

#include "Runtime/Ops/Solve/Host.h"

namespace sparse_mlir::driver {

using namespace runtime;

void Hierarchy::coarsenTo(int64_t vertices, double largestShare) {
  for (bool hasStalled = false; coarsest().total() > vertices;) {
    int64_t before = coarsest().total();
    coarser_.push_back(coarsen(coarsest(), largestShare, hasStalled));
    // The next level's lists have other sizes.
    hostAllocator().trim();
    bool isSlow = 4 * coarsest().total() > 3 * before;
    if (isSlow && hasStalled)
      return;
    hasStalled = isSlow;
  }
}

Parts Hierarchy::partition() {
  // So that METIS can balance the parts, each must consist of many clusters.
  constexpr int64_t kFewestInAPart = 64, kMeanInAPart = 512, kFewEnough = 1 << 15;
  int64_t parts = Ranks::all().size();
  coarsenTo(std::max(kFewEnough, kMeanInAPart * parts),
            1 / static_cast<double>(kFewestInAPart * parts));
  Parts found = partitionByMetis(coarsest());
  for (size_t depth = coarser_.size(); depth-- > 0;) {
    found = coarser_[depth].parents.read(found);
    refine(level(depth), found);
  }
  return found;
}

IndexList Hierarchy::order() {
  constexpr int64_t kFewEnough = 64;
  coarsenTo(kFewEnough * Ranks::all().size(), 1);
  auto rowsOf = [](const Graph &graph) {
    return listOf(graph.size(), [&](int64_t vertex) { return graph.loads[vertex].rows; });
  };
  IndexList positions = startsOverRanks(rowsOf(coarsest()));
  for (size_t depth = coarser_.size(); depth-- > 0;)
    positions = allot(coarser_[depth].parents, rowsOf(level(depth)), std::move(positions));
  return positions;
}

} // namespace sparse_mlir::driver
