#include "Dissection.h"

#include "Kernels/CPU/Solve/Direct/Crew.h"
#include "MinimumDegree.h"
#include "Separator.h"

#include <cmath>
#include <numeric>

namespace sparse_mlir::kernels::cpu {
namespace {

/// The graph without its dense vertices, and with one vertex for each set of *twins*: neighbours
/// with the same other neighbours, as the unknowns at one node of a mesh are. It is numbered
/// breadth first, which keeps neighbours close in memory and each connected component together.
class ReducedGraph {
public:
  explicit ReducedGraph(const Graph &whole)
      : graph(whole.memory()), componentEnds(whole.memory()), leaders_(whole.memory()),
        nextTwins_(whole.size(), -1, whole.memory()), dense_(whole.memory()) {
    HostVector<int32_t> numbers = findLeaders(whole);
    leaders_.reserve(whole.size());
    auto reach = [&](int32_t vertex) {
      if (numbers[vertex] != kUnreached)
        return;
      numbers[vertex] = static_cast<int32_t>(leaders_.size());
      leaders_.push_back(vertex);
    };
    for (int32_t seed = 0, done = 0; seed < whole.size(); ++seed) {
      if (numbers[seed] != kUnreached)
        continue;
      for (reach(seed); done < std::ssize(leaders_); ++done)
        std::ranges::for_each(whole[leaders_[done]], reach);
      componentEnds.push_back(done);
    }
    graph = subgraphOf(whole, leaders_, numbers.data(), whole.memory());
    for (int32_t vertex = 0; vertex < graph.size(); ++vertex)
      for (int32_t twin = nextTwins_[leaders_[vertex]]; twin >= 0; twin = nextTwins_[twin])
        ++graph.weights[vertex];
  }

  HostVector<int32_t> expand(Vertices order) const {
    HostVector<int32_t> whole(graph.memory());
    whole.reserve(nextTwins_.size());
    for (int32_t vertex : order)
      for (int32_t twin = leaders_[vertex]; twin >= 0; twin = nextTwins_[twin])
        whole.push_back(twin);
    whole.insert(whole.end(), dense_.begin(), dense_.end());
    return whole;
  }

  Graph graph;
  HostVector<int32_t> componentEnds;

private:
  static constexpr int32_t kLeftOut = -1, kUnreached = -2;

  /// Twins are known by a hash. If that errs, the order is only a little worse.
  HostVector<int32_t> findLeaders(const Graph &whole) {
    auto hashOf = [](uint64_t vertex) {
      uint64_t mixed = (vertex + 1) * 0x9E3779B97F4A7C15;
      return (mixed ^ mixed >> 32) * mixed;
    };
    HostVector<int32_t> numbers(whole.size(), kUnreached, whole.memory());
    Scratch<uint64_t> hashes(whole.size(), whole.memory());
    int32_t largestDegree = largestSparseDegree(whole);
    for (int32_t vertex = 0; vertex < whole.size(); ++vertex) {
      uint64_t hash = hashOf(vertex);
      for (int32_t other : whole[vertex])
        hash += hashOf(other);
      hashes[vertex] = hash;
      if (whole.degreeOf(vertex) > largestDegree) {
        numbers[vertex] = kLeftOut;
        dense_.push_back(vertex);
        continue;
      }
      for (int32_t other : whole[vertex])
        if (other < vertex && hashes[other] == hash && numbers[other] == kUnreached) {
          numbers[vertex] = kLeftOut;
          nextTwins_[vertex] = std::exchange(nextTwins_[other], vertex);
          break;
        }
    }
    return numbers;
  }

  /// The first twin of each vertex of `graph`.
  HostVector<int32_t> leaders_;
  HostVector<int32_t> nextTwins_, dense_;
};

/// Each task rearranges its own stretch of the order, whose places number its graph's vertices.
class Dissector {
public:
  explicit Dissector(const ReducedGraph &reduced)
      : order(identityOf(reduced.graph.size(), reduced.graph.memory())), graph_(reduced.graph),
        componentEnds_(reduced.componentEnds) {}

  void start(Worker &worker) {
    const int32_t *first = componentEnds_.data(), *end = first + componentEnds_.size();
    for (int32_t begin = 0; first < end; begin = first[-1]) {
      const int32_t *last = std::lower_bound(first, end - 1, begin + kTaskVertices);
      worker.spawn([this, begin, ends = Vertices(first, last + 1)](Worker &next) {
        int32_t from = begin;
        for (int32_t to : ends)
          orderComponent(next, std::exchange(from, to), to);
      });
      first = last + 1;
    }
  }

  HostVector<int32_t> order;

private:
  static constexpr int32_t kTaskVertices = 1024;

  void orderComponent(Worker &worker, int32_t begin, int32_t end) {
    std::span stretch(order.data() + begin, order.data() + end);
    if (end - begin <= kMostLeafVertices)
      return orderLeaf(graph_, stretch);
    if (end - begin == graph_.size())
      return dissect(worker, graph_, stretch);
    Graph part = subgraphOf(graph_, stretch, numbersWithin(begin, end), graph_.memory());
    dissect(worker, part, stretch);
  }

  /// Only this component's task reads or writes its part of `numbers_`.
  const int32_t *numbersWithin(int32_t begin, int32_t end) {
    std::iota(&numbers_[begin], &numbers_[end], 0);
    return numbers_.data();
  }

  void dissect(Worker &worker, const Graph &graph, std::span<int32_t> stretch) {
    HostVector<uint8_t> sides = findSeparator(graph, worker.cache());
    HostVector<int32_t> numbers(graph.size(), worker.cache());
    HostVector<int32_t> sorted(graph.size(), worker.cache());
    std::array<int32_t, 3> counts = {};
    for (int32_t vertex = 0; vertex < graph.size(); ++vertex)
      numbers[vertex] = counts[sides[vertex]]++;
    std::array<int32_t, 3> starts = {0, counts[0], counts[0] + counts[1]};
    HostVector<int32_t> given(stretch.begin(), stretch.end(), worker.cache());
    if (counts[0] == 0 || counts[1] == 0) {
      std::ranges::transform(orderByDegree(graph), stretch.begin(),
                             [&](int32_t vertex) { return given[vertex]; });
      return;
    }
    for (int32_t vertex = 0; vertex < graph.size(); ++vertex) {
      int32_t place = starts[sides[vertex]] + numbers[vertex];
      stretch[place] = given[sorted[place] = vertex];
      if (sides[vertex] == kInSeparator)
        numbers[vertex] = -1;
    }
    for (int side : {0, 1}) {
      std::span own = stretch.subspan(starts[side], counts[side]);
      auto partIn = [&](HostMemory *memory) {
        return subgraphOf(graph, {&sorted[starts[side]], own.size()}, numbers.data(), memory);
      };
      if (counts[side] <= kMostLeafVertices)
        orderLeaf(graph_, own);
      else if (counts[side] < kTaskVertices)
        dissect(worker, partIn(worker.cache()), own);
      else
        worker.spawn([this, own, part = std::make_shared<Graph>(partIn(graph_.memory()))](
                         Worker &next) { dissect(next, *part, own); });
    }
  }

  const Graph &graph_;
  Vertices componentEnds_;
  Scratch<int32_t> numbers_{graph_.size(), graph_.memory()};
};

} // namespace

int32_t largestSparseDegree(const Graph &graph) {
  constexpr double kFactor = 10;
  return static_cast<int32_t>(kFactor * std::sqrt(graph.size()));
}

HostVector<int32_t> orderByDissection(Stream &stream, const Graph &graph) {
  constexpr int32_t kVerticesForThreads = 4096;
  ReducedGraph reduced(graph);
  Dissector dissector(reduced);
  runCrew(stream, reduced.graph.size() >= kVerticesForThreads, graph.memory(),
          [&](Worker &worker) { dissector.start(worker); });
  return reduced.expand(dissector.order);
}

} // namespace sparse_mlir::kernels::cpu
