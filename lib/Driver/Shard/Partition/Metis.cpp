#include "sparse-mlir/Runtime/Distributed/Metis.h"

#include "Parts.h"
#include "sparse-mlir/Support/Installation.h"

#include <numeric>

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

/// Weights are scaled down to about this sum.
constexpr int64_t kLargestSum = 1 << 28;
constexpr int64_t kMostLinks = 1 << 21;

void runMetis(const MetisProblem &problem) {
  void *entry = pluginEntry(pluginPath("metis"), "METIS", "sparse_metis");
  if (!reinterpret_cast<MetisFunction>(entry)(&problem))
    fail("METIS has failed on a graph of ", problem.parts.size(), " vertices");
}

int32_t scaled(int64_t weight, int64_t sum) {
  int64_t unit = sum / kLargestSum + 1;
  return static_cast<int32_t>((weight + unit - 1) / unit);
}

/// Some rows of a `MetisProblem`.
struct Rows {
  HostList<int32_t> degrees, neighbours, edgeWeights, vertexWeights;
};

/// Of too many edges, each is kept with a chance in proportion to its weight, and then stands for
/// the others, which leaves every cut about as heavy as it was.
Rows sample(const Graph &graph) {
  int64_t sum = 0;
  for (int64_t vertex = 0; vertex < graph.size(); ++vertex)
    for (Link link : graph.linksOf(vertex))
      sum += link.weight;
  sum = sumOverRanks(sum);
  int64_t least = sumOverRanks(graph.linkCount()) > kMostLinks ? sum / kMostLinks + 1 : 1;
  IndexList numbers = graph.ownNumbers();
  IndexList others = graph.ofNeighbours(numbers);
  const Load &total = graph.totalLoad;
  Rows rows;
  for (int64_t vertex = 0; vertex < graph.size(); ++vertex) {
    int32_t &degree = rows.degrees.emplace_back();
    for (Link link : graph.linksOf(vertex)) {
      auto [low, high] = std::minmax(numbers[vertex], others[link.vertex]);
      if (static_cast<int64_t>(scramble(low, high) % least) >= link.weight)
        continue;
      ++degree;
      rows.neighbours.push_back(static_cast<int32_t>(others[link.vertex]));
      rows.edgeWeights.push_back(scaled(std::max<int64_t>(link.weight, least), sum));
    }
    // A hub can fill no more than its own part.
    const Load &load = graph.loads[vertex];
    int64_t entries = std::min(load.entries, total.entries / Ranks::all().size() + 1);
    rows.vertexWeights.push_back(scaled(load.rows, total.rows));
    rows.vertexWeights.push_back(scaled(entries, total.entries));
  }
  return rows;
}

HostList<int32_t> gather(const HostList<int32_t> &own) {
  return Delivery(IndexList(own.size(), 0)).send([&](int64_t at) { return own[at]; });
}

} // namespace

bool hasMetis() {
  std::error_code ignored;
  return Ranks::all().allGather(std::filesystem::exists(pluginPath("metis"), ignored))[0] != 0;
}

Parts partitionByMetis(const Graph &graph) {
  Ranks &ranks = Ranks::all();
  Rows own = sample(graph);
  Rows all{gather(own.degrees), gather(own.neighbours), gather(own.edgeWeights),
           gather(own.vertexWeights)};
  Parts parts(all.degrees.size());
  if (std::ssize(parts) <= ranks.size()) {
    std::iota(parts.begin(), parts.end(), 0);
  } else {
    HostList<int32_t> offsets(parts.size() + 1);
    std::partial_sum(all.degrees.begin(), all.degrees.end(), offsets.begin() + 1);
    runMetis({offsets, all.neighbours, all.edgeWeights, all.vertexWeights, ranks.size(), parts});
  }
  return Delivery(IndexList(graph.size(), 0)).reply(parts);
}

} // namespace sparse_mlir::driver
