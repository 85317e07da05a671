#include "EliminationTree.h"

#include "Dissection.h"
#include "MinimumDegree.h"

#include <utility>

namespace sparse_mlir::kernels::cpu {
namespace {

/// By Liu's method.
HostVector<int32_t> findParents(const Graph &graph, const HostVector<int32_t> &order) {
  int32_t size = graph.size();
  HostVector<int32_t> steps = inverseOf(order);
  HostVector<int32_t> parents(size, size, graph.memory()), ancestors(size, size, graph.memory());
  for (int32_t step = 0; step < size; ++step)
    for (int32_t other : graph[order[step]])
      for (int32_t at = steps[other]; at < step; at = std::exchange(ancestors[at], step))
        if (ancestors[at] == size)
          parents[at] = step;
  return parents;
}

/// By Gilbert, Ng and Peyton's method, in time that grows with the matrix and not with its factor.
/// A row of the factor is a subtree. It adds 1 at each of its leaves, and takes 1 off where the
/// paths from two of them meet, and above its root. A count is then the sum over a subtree.
HostVector<int32_t> findCounts(const Graph &graph, const EliminationTree &tree) {
  struct Row {
    int32_t lastLeaf = -1, lastNeighbour = -1;
  };
  int32_t size = graph.size();
  HostMemory *memory = graph.memory();
  HostVector<int32_t> steps = inverseOf(tree.order), counts(size + 1, memory);
  HostVector<int32_t> firstBelow = identityOf(size + 1, memory);
  HostVector<int32_t> ancestors = identityOf(size + 1, memory);
  HostVector<Row> rows(size, memory);
  for (int32_t step = 0; step < size; ++step) {
    int32_t parent = tree.parents[step], first = firstBelow[step];
    firstBelow[parent] = std::min(firstBelow[parent], first);
    counts[step] += first == step;
    --counts[parent];
    for (int32_t other : graph[tree.order[step]]) {
      if (steps[other] < step)
        continue;
      Row &row = rows[steps[other]];
      if (std::exchange(row.lastNeighbour, step) >= first)
        continue;
      ++counts[step];
      if (int32_t at = std::exchange(row.lastLeaf, step); at >= 0) {
        while (ancestors[at] != at)
          at = ancestors[at] = ancestors[ancestors[at]];
        --counts[at];
      }
    }
    ancestors[step] = parent;
  }
  for (int32_t step = 0; step < size; ++step)
    counts[tree.parents[step]] += counts[step];
  counts.pop_back();
  return counts;
}

/// Whether minimum degree is so unlikely to do better that it is not worth its time.
bool isLikeLargeMesh(const Graph &graph) {
  constexpr int32_t kLargeSize = 4096;
  constexpr int64_t kLeastMeanDegree = 3;
  constexpr int64_t kWidestSpread = 12;
  int32_t sparse = largestSparseDegree(graph);
  int64_t largest = 0, total = 0;
  for (int32_t vertex = 0; vertex < graph.size(); ++vertex)
    if (int64_t degree = graph.degreeOf(vertex); degree <= sparse) {
      largest = std::max(largest, degree);
      total += degree;
    }
  return graph.size() >= kLargeSize && total > kLeastMeanDegree * graph.size() &&
         largest * graph.size() <= kWidestSpread * total;
}

} // namespace

HostVector<int32_t> postorder(const HostVector<int32_t> &parents) {
  auto size = static_cast<int32_t>(parents.size());
  auto memory = parents.get_allocator();
  HostVector<int32_t> counts(size + 1, 1, memory), places(size, memory),
      ends(size + 1, size, memory);
  for (int32_t node = 0; node < size; ++node)
    counts[parents[node]] += counts[node];
  for (int32_t node = size - 1; node >= 0; --node) {
    places[node] = ends[node] = ends[parents[node]] - 1;
    ends[parents[node]] -= counts[node];
  }
  return places;
}

EliminationTree::EliminationTree(const Graph &graph, const HostVector<int32_t> &given)
    : order(graph.size(), graph.memory()), parents(graph.size(), graph.memory()),
      counts(graph.memory()) {
  HostVector<int32_t> found = findParents(graph, given), places = postorder(found);
  for (int32_t step = 0; step < graph.size(); ++step) {
    order[places[step]] = given[step];
    parents[places[step]] = found[step] == graph.size() ? graph.size() : places[found[step]];
  }
  counts = findCounts(graph, *this);
  for (double count : counts)
    work += count * count;
}

EliminationTree chooseOrder(Stream &stream, const Graph &graph) {
  // A dissection takes as long as about this much work for each edge.
  constexpr double kWorkOfDissecting = 2000;
  if (graph.size() <= kMostLeafVertices || isLikeLargeMesh(graph))
    return {graph, orderByDissection(stream, graph)};
  EliminationTree byDegree(graph, orderByDegree(graph));
  if (byDegree.work <= kWorkOfDissecting * (graph.offsets.back() + graph.size()))
    return byDegree;
  EliminationTree dissected(graph, orderByDissection(stream, graph));
  return std::move(dissected.work < byDegree.work ? dissected : byDegree);
}

} // namespace sparse_mlir::kernels::cpu
