// Label propagation with a bound on a cluster's size, as in ParHIP (Meyerhenke, Sanders and Schulz,
// 2017). Unlike a matching of a rank's own vertices, it works however the vertices lie on the
// ranks. A label is the number of a vertex, and the rank that has that vertex keeps the cluster's
// books.
#include "Coarsening.h"

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

class Clustering {
public:
  Clustering(const Graph &graph, int64_t fewest)
      : graph_(graph), rowWeight_(graph.totalLoad.entries / graph.totalLoad.rows + 1),
        labels_(graph.ownNumbers()), favourites_(graph.size(), kNone) {
    int64_t total = weightOf(graph.totalLoad);
    mean_ = total / graph.total();
    largest_ = std::min(kMostGrowth * mean_, total / fewest);
    weigh();
  }

  /// Half of the vertices may move in a round: if all did, neighbours would swap their labels.
  void propagate() {
    for (int round = 0; round < kRounds; ++round) {
      move(round);
      weigh();
    }
  }

  /// Leaves of a hub, and vertices without edges, find no cluster with room. Those on one rank that
  /// would have liked the same are joined.
  void joinLoners(bool joinsStrangers) {
    HostList<std::pair<int64_t, int64_t>> loners;
    for (int64_t vertex = 0; vertex < graph_.size(); ++vertex)
      if (ownWeights_[vertex] == weightOf(vertex) && 2 * weightOf(vertex) <= largest_)
        loners.emplace_back(joinsStrangers ? kNone : favourites_[vertex], vertex);
    std::ranges::sort(loners);
    for (size_t at = 0, leader = 0; at < loners.size(); ++at) {
      auto [favourite, vertex] = loners[at];
      auto [leadersFavourite, first] = loners[leader];
      if (at == leader || favourite != leadersFavourite ||
          ownWeights_[first] + weightOf(vertex) > largest_) {
        leader = at;
        continue;
      }
      labels_[vertex] = labels_[first];
      ownWeights_[first] += weightOf(vertex);
    }
  }

  const IndexList &labels() const { return labels_; }

private:
  static constexpr int kRounds = 6;
  static constexpr int64_t kMostGrowth = 12;
  static constexpr int64_t kNone = -1;

  int64_t weightOf(const Load &load) const { return load.rows * rowWeight_ + load.entries; }
  int64_t weightOf(int64_t vertex) const { return weightOf(graph_.loads[vertex]); }

  void weigh() {
    RemoteElements members(graph_.starts, labels_);
    weights_.assign(graph_.size(), 0);
    members.write([&](int64_t vertex) { return weightOf(vertex); },
                  [&](int64_t label, int64_t weight) { weights_[label] += weight; });
    ownWeights_ = members.read(weights_);
  }

  /// Of the clusters around a vertex, the one with room that it is tied to more than to its own.
  /// The label of a full one is complemented in `shown` and `seen`.
  int64_t choose(int64_t vertex, int64_t shown, const IndexList &seen) {
    // Equal ties are settled alike everywhere, so that many vertices choose one label.
    std::pair<int64_t, uint64_t> best, bestOfAll;
    int64_t chosen = kNone, toOwn = 0;
    for (auto [label, weight] :
         tally_.of(graph_.linksOf(vertex), [&](int64_t other) { return seen[other]; })) {
      if (label == shown) {
        toOwn = weight;
        continue;
      }
      std::pair rating(weight, scramble(label, graph_.total()));
      if (rating > bestOfAll) {
        bestOfAll = rating;
        favourites_[vertex] = label < 0 ? ~label : label;
      }
      if (label >= 0 && rating > best) {
        best = rating;
        chosen = label;
      }
    }
    return best.first > toOwn ? chosen : kNone;
  }

  void move(int round) {
    IndexList shown = listOf(graph_.size(), [&](int64_t vertex) {
      return ownWeights_[vertex] + mean_ > largest_ ? ~labels_[vertex] : labels_[vertex];
    });
    IndexList seen = graph_.ofNeighbours(shown);
    IndexList movers, wanted;
    for (int64_t vertex = 0; vertex < graph_.size(); ++vertex) {
      if ((scramble(graph_.first() + vertex, ~graph_.total()) + round) % 2 != 0)
        continue;
      if (int64_t label = choose(vertex, shown[vertex], seen); label != kNone) {
        movers.push_back(vertex);
        wanted.push_back(label);
      }
    }
    RemoteElements requests(graph_.starts, wanted);
    HostList<uint8_t> isGranted;
    requests.write([&](int64_t at) { return weightOf(movers[at]); },
                   [&](int64_t label, int64_t weight) {
                     isGranted.push_back(weights_[label] + weight <= largest_);
                     weights_[label] += isGranted.back() ? weight : 0;
                   });
    isGranted = requests.delivery.reply(isGranted);
    for (size_t at = 0; at < movers.size(); ++at)
      if (isGranted[at])
        labels_[movers[at]] = wanted[at];
  }

  const Graph &graph_;
  /// Makes the rows count about as much as the entries.
  int64_t rowWeight_;
  int64_t mean_, largest_;
  /// For each vertex: its cluster, the other cluster that it is tied to most, and its cluster's
  /// weight.
  IndexList labels_, favourites_, ownWeights_;
  /// For each label.
  IndexList weights_;
  Tally tally_;
};

/// Numbers the labels that are used. Gives each vertex's number, and how those are divided.
std::pair<IndexList, Counts> numberClusters(const Graph &graph, const IndexList &labels) {
  RemoteElements members(graph.starts, labels);
  IndexList isUsed(graph.size());
  for (int64_t label : members.asked)
    isUsed[label] = 1;
  Counts starts = startsOf(Ranks::all().allGather(std::ranges::count(isUsed, 1)));
  return {members.read(startsOverRanks(std::move(isUsed))), starts};
}

} // namespace

Coarsening coarsen(const Graph &graph, int64_t fewest, bool joinsStrangers) {
  Clustering clustering(graph, fewest);
  clustering.propagate();
  clustering.joinLoners(joinsStrangers);
  auto [clusters, starts] = numberClusters(graph, clustering.labels());

  RemoteElements parents(starts, clusters);
  int rank = Ranks::all().rank();
  HostList<Load> loads(starts[rank + 1] - starts[rank]);
  parents.write([&](int64_t vertex) { return graph.loads[vertex]; },
                [&](int64_t cluster, const Load &load) { loads[cluster] += load; });
  IndexList seen = graph.ofNeighbours(clusters);
  Tally tally;
  auto edgesOf = [&](int64_t vertex, HostList<Edge> &edges) {
    for (auto [other, weight] :
         tally.of(graph.linksOf(vertex), [&](int64_t neighbour) { return seen[neighbour]; }))
      if (other != clusters[vertex])
        edges.push_back({clusters[vertex], Link::to(other, weight)});
  };
  return {Graph(starts, std::move(loads), graph.size(), edgesOf), std::move(parents)};
}

} // namespace sparse_mlir::driver
