#include "Graph.h"

#include <numeric>

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

/// Collective. Calls `send` with the edges of all items, a few at a time, so that they are never
/// all in a buffer, and equally often on every rank.
void forEachBatch(const Counts &starts, int64_t items, Graph::EdgesOf edgesOf,
                  FunctionRef<void(const RemoteElements &, const HostList<Edge> &)> send) {
  constexpr size_t kBatch = 1 << 16;
  HostList<Edge> edges;
  for (int64_t item = 0; sumOverRanks(items - item) > 0; edges.clear()) {
    for (; item < items && edges.size() < kBatch; ++item)
      edgesOf(item, edges);
    send({starts, listOf(std::ssize(edges), [&](int64_t at) { return edges[at].from; })}, edges);
  }
}

} // namespace

std::vector<Load> sumLoads(std::span<const Load> own) {
  std::vector<Load> sums(own.size());
  for (size_t at = 0; const Load &load : Ranks::all().allGather(own))
    sums[at++ % own.size()] += load;
  return sums;
}

Graph::Graph(Counts starts, HostList<Load> loads, int64_t items, EdgesOf edgesOf)
    : starts(std::move(starts)), loads(std::move(loads)) {
  for (const Load &load : this->loads)
    totalLoad += load;
  totalLoad = sumLoads({&totalLoad, 1})[0];
  receiveLinks(items, edgesOf);
  mergeRepeats();
  Distinct known(linkCount(), total(), [&](int64_t at) { return links_[at].vertex; });
  for (Link &link : links_)
    link.vertex = known.positionOf(link.vertex);
  neighbours_.emplace(this->starts, known.numbers);
}

void Graph::receiveLinks(int64_t items, EdgesOf edgesOf) {
  offsets_.resize(size() + 1);
  forEachBatch(starts, items, edgesOf, [&](const RemoteElements &ends, const HostList<Edge> &) {
    for (int64_t vertex : ends.asked)
      ++offsets_[vertex];
  });
  std::partial_sum(offsets_.begin(), offsets_.end(), offsets_.begin());
  links_.resize(offsets_.back());
  forEachBatch(starts, items, edgesOf,
               [&](const RemoteElements &ends, const HostList<Edge> &edges) {
                 ends.write([&](int64_t at) { return edges[at].link; },
                            [&](int64_t vertex, Link link) { links_[--offsets_[vertex]] = link; });
               });
}

void Graph::mergeRepeats() {
  Tally tally;
  int64_t kept = 0;
  for (int64_t vertex = 0; vertex < size(); ++vertex) {
    auto sums = tally.of(linksOf(vertex), std::identity());
    offsets_[vertex] = kept;
    for (auto [other, weight] : sums)
      links_[kept++] = Link::to(other, weight);
  }
  links_.resize(offsets_.back() = kept);
  links_.shrink_to_fit();
}

IndexList startsOverRanks(IndexList sizes) {
  Ranks &ranks = Ranks::all();
  int64_t next = startsOf(ranks.allGather(std::reduce(sizes.begin(), sizes.end())))[ranks.rank()];
  for (int64_t &size : sizes)
    size = std::exchange(next, next + size);
  return sizes;
}

} // namespace sparse_mlir::driver
