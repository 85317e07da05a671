#include "Coarsening.h"
#include "Parts.h"
#include "Runtime/Ops/Solve/Host.h"

#include <deque>

namespace sparse_mlir::driver {

using namespace runtime;

Parts partitionByLevels(const Graph &graph) {
  // So that METIS can balance the parts, each must consist of many clusters.
  constexpr int64_t kFewestInAPart = 64, kMeanInAPart = 512, kFewEnough = 1 << 15;
  int64_t partCount = Ranks::all().size();
  std::deque<Coarsening> levels;
  auto coarsest = [&]() -> const Graph & { return levels.empty() ? graph : levels.back().graph; };
  for (int slowLevels = 0;
       slowLevels < 2 && coarsest().total() > std::max(kFewEnough, kMeanInAPart * partCount);) {
    int64_t before = coarsest().total();
    levels.push_back(coarsen(coarsest(), kFewestInAPart * partCount, slowLevels > 0));
    slowLevels = 4 * coarsest().total() > 3 * before ? slowLevels + 1 : 0;
    // The next level's lists have other sizes.
    hostAllocator().trim();
  }
  Parts parts = partitionByMetis(coarsest());
  while (!levels.empty()) {
    parts = levels.back().parents.read(parts);
    levels.pop_back();
    refine(coarsest(), parts);
  }
  hostAllocator().trim();
  return parts;
}

} // namespace sparse_mlir::driver
