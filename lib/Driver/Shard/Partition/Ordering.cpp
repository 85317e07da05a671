// Cuthill and McKee's order. Consecutive rows then share most of their neighbours, and the others
// follow each other in memory, as in a mesh that is numbered line by line.
#include "Parts.h"

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

/// Searches a graph that has no edges between ranks breadth first.
class Search {
public:
  explicit Search(const Graph &graph)
      : graph_(graph), isSeen_(graph.size()),
        own_(graph.ofNeighbours(listOf(graph.size(), std::identity()))) {}

  /// The position of each of this rank's vertices.
  IndexList run() {
    queue_.reserve(graph_.size());
    for (int64_t vertex = 0; vertex < graph_.size(); ++vertex) {
      if (isSeen_[vertex])
        continue;
      // From a far end of the component, the levels of the search are narrow.
      size_t before = queue_.size();
      visitFrom(vertex);
      int64_t farthest = queue_.back();
      for (; queue_.size() > before; queue_.pop_back())
        isSeen_[queue_.back()] = 0;
      visitFrom(farthest);
    }
    IndexList positions(queue_.size());
    for (int64_t position = 0; int64_t vertex : queue_)
      positions[vertex] = position++;
    return positions;
  }

private:
  void visitFrom(int64_t start) {
    size_t next = queue_.size();
    queue_.push_back(start);
    isSeen_[start] = 1;
    for (; next < queue_.size(); ++next) {
      int64_t before = std::ssize(queue_);
      for (Link link : graph_.linksOf(queue_[next]))
        if (int64_t other = own_[link.vertex]; std::exchange(isSeen_[other], 1) == 0)
          queue_.push_back(other);
      std::ranges::sort(queue_.begin() + before, queue_.end(), {}, [&](int64_t vertex) {
        return std::pair(graph_.linksOf(vertex).size(), vertex);
      });
    }
  }

  const Graph &graph_;
  HostList<uint8_t> isSeen_;
  /// For each neighbour, its number among this rank's vertices.
  IndexList own_;
  IndexList queue_;
};

} // namespace

IndexList orderWithinParts(const Graph &graph, const Parts &parts) {
  Ranks &ranks = Ranks::all();
  Delivery toParts(IndexList(parts.begin(), parts.end()));
  int64_t size = startsOf(toParts.received).back();
  Counts starts = startsOf(ranks.allGather(size));
  IndexList moved =
      toParts.reply(listOf(size, [&](int64_t at) { return starts[ranks.rank()] + at; }));
  IndexList seen = graph.ofNeighbours(moved);
  auto edgesOf = [&](int64_t vertex, HostList<Edge> &edges) {
    int64_t first = starts[parts[vertex]], last = starts[parts[vertex] + 1];
    for (Link link : graph.linksOf(vertex))
      if (int64_t other = seen[link.vertex]; other >= first && other < last)
        edges.push_back({moved[vertex], Link::to(other, 1)});
  };
  Graph within(starts, HostList<Load>(size), graph.size(), edgesOf);
  return toParts.reply(Search(within).run());
}

} // namespace sparse_mlir::driver
