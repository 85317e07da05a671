#include "Nodes.h"

#include "Parts.h"
#include "Runtime/Distributed/Numbering.h"

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

/// Whether so few entries reach into another rank's range that their rows travel at little cost.
bool isWellNumbered(std::span<const Relation> relations) {
  constexpr int64_t kEntriesForEachCut = 16;
  int64_t surplus = 0;
  for (const Relation &relation : relations) {
    if (!relation.columns)
      continue;
    Counts rows = Ranks::all().division(relation.rows.total);
    Counts columns = Ranks::all().division(relation.columns->total);
    for (int64_t at = 0; at < relation.count; ++at)
      if (ownerOf(rows, relation.rows[at]) != ownerOf(columns, (*relation.columns)[at]))
        surplus += kEntriesForEachCut;
    surplus -= relation.count;
  }
  return sumOverRanks(surplus) <= 0;
}

/// The rows of several sizes, one after the other, as the vertices of one graph.
class Nodes {
public:
  Nodes(Context &host, const std::set<int64_t> &sizes, std::span<const Relation> relations)
      : relations_(relations), firsts_(firstsOf(sizes)), graph_(buildGraph(host)) {}

  const Graph &graph() const { return graph_; }

  /// The parts that `--partition=rows` gives.
  Parts ranges() const {
    Parts parts(graph_.size());
    for (const Kind &kind : kinds()) {
      Counts starts = Ranks::all().division(kind.size);
      for (int64_t vertex = kind.begin; vertex < kind.end; ++vertex)
        parts[vertex] = static_cast<int32_t>(ownerOf(starts, vertex + kind.toRow));
    }
    return parts;
  }

  /// How many rows the ranks fetch in a product with the symmetric matrix of the graph.
  int64_t trafficOf(const Parts &parts) const {
    Parts seen = graph_.ofNeighbours(parts);
    Tally tally;
    int64_t rows = 0;
    for (int64_t vertex = 0; vertex < graph_.size(); ++vertex)
      for (auto sum : tally.of(graph_.linksOf(vertex), [&](int64_t other) { return seen[other]; }))
        rows += sum.key != parts[vertex] ? 1 : 0;
    return sumOverRanks(rows);
  }

  /// The share of the rows plus that of the entries that the ranks must wait for. Each op works on
  /// one size, and lasts as long as on the rank that has most of that.
  double workOf(const Parts &parts) const {
    double work = 0;
    for (const Kind &kind : kinds()) {
      std::vector<Load> loads(Ranks::all().size());
      for (int64_t vertex = kind.begin; vertex < kind.end; ++vertex)
        loads[parts[vertex]] += graph_.loads[vertex];
      loads = sumLoads(loads);
      for (int64_t Load::*measure : {&Load::rows, &Load::entries})
        work += static_cast<double>(std::ranges::max(loads, {}, measure).*measure) /
                static_cast<double>(graph_.totalLoad.*measure);
    }
    return work;
  }

  /// Whether most vertices have a neighbour with nearly their own number, as in a mesh that is
  /// numbered line by line. No order of ours reads memory more steadily.
  bool isLocallyOrdered() const {
    constexpr int64_t kNear = 8;
    IndexList numbers = graph_.ownNumbers();
    IndexList seen = graph_.ofNeighbours(numbers);
    int64_t ordered = 0;
    for (int64_t vertex = 0; vertex < graph_.size(); ++vertex)
      ordered += std::ranges::any_of(graph_.linksOf(vertex), [&](Link link) {
        return std::abs(seen[link.vertex] - numbers[vertex]) <= kNear;
      });
    return 2 * sumOverRanks(ordered) > graph_.total();
  }

  /// Gives each rank the rows of its part, by ascending `positions`.
  void renumber(const Parts &parts, const IndexList &positions) const {
    struct Row {
      int64_t position, number;
    };
    for (const Kind &kind : kinds()) {
      Delivery toParts(IndexList(parts.begin() + kind.begin, parts.begin() + kind.end));
      HostList<Row> rows = toParts.send([&](int64_t at) {
        return Row{positions[kind.begin + at], kind.begin + at + kind.toRow};
      });
      std::ranges::sort(rows, {}, &Row::position);
      Numbering::set(listOf(std::ssize(rows), [&](int64_t at) { return rows[at].number; }));
    }
  }

private:
  /// This rank's vertices that stand for rows of one size, and what makes a row's number of one.
  struct Kind {
    int64_t size, begin, end, toRow;
  };

  std::vector<Kind> kinds() const {
    auto own = [&](int64_t vertex) {
      return std::clamp<int64_t>(vertex - graph_.first(), 0, graph_.size());
    };
    std::vector<Kind> kinds;
    kinds.reserve(firsts_.size());
    for (auto [size, first] : firsts_)
      kinds.push_back({size, own(first), own(first + size), graph_.first() - first});
    return kinds;
  }

  static std::map<int64_t, int64_t> firstsOf(const std::set<int64_t> &sizes) {
    std::map<int64_t, int64_t> firsts;
    for (int64_t next = 0; int64_t size : sizes)
      firsts[size] = std::exchange(next, next + size);
    return firsts;
  }

  /// Calls `visit(row, column)` with the vertices of the valid entries from `begin` to `end`. An
  /// entry without a column is taken for a loop.
  template <class Visit>
  void forEachEntry(const Relation &relation, int64_t begin, int64_t end,
                    const Visit &visit) const {
    RowNumbers columns = relation.columns.value_or(relation.rows);
    int64_t firstRow = firsts_.at(relation.rows.total), firstColumn = firsts_.at(columns.total);
    for (int64_t at = begin; at < std::min(end, relation.count); ++at)
      if (relation.isValid(at))
        visit(firstRow + relation.rows[at], firstColumn + columns[at]);
  }

  HostList<Load> countEntries(const Counts &starts) const {
    constexpr int64_t kBatch = 1 << 17;
    int rank = Ranks::all().rank();
    HostList<Load> loads(starts[rank + 1] - starts[rank], {1, 0});
    for (const Relation &relation : relations_)
      for (int64_t at = 0, end = std::ranges::max(Ranks::all().allGather(relation.count)); at < end;
           at += kBatch) {
        IndexList rows;
        forEachEntry(relation, at, at + kBatch, [&](int64_t row, int64_t) { rows.push_back(row); });
        for (RemoteElements counted(starts, rows); int64_t vertex : counted.asked)
          ++loads[vertex].entries;
      }
    return loads;
  }

  Graph buildGraph(Context &host) const {
    constexpr int64_t kEntriesInAnItem = 1 << 10;
    auto [largest, last] = *firsts_.rbegin();
    RowCounter counter(last + largest);
    int64_t most = 0;
    for (const Relation &relation : relations_) {
      most = std::max(most, relation.count);
      if (relation.columns)
        forEachEntry(relation, 0, relation.count, [&](int64_t row, int64_t column) {
          counter.addEntry(row);
          counter.addEntry(column);
        });
    }
    Counts starts = counter.divide(host);
    auto edgesOf = [&](int64_t item, HostList<Edge> &edges) {
      for (const Relation &relation : relations_)
        forEachEntry(relation, item * kEntriesInAnItem, (item + 1) * kEntriesInAnItem,
                     [&](int64_t row, int64_t column) {
                       if (row == column)
                         return;
                       edges.push_back({row, Link::to(column, 1)});
                       edges.push_back({column, Link::to(row, 1)});
                     });
    };
    return {starts, countEntries(starts), most / kEntriesInAnItem + 1, edgesOf};
  }

  std::span<const Relation> relations_;
  /// By size, the vertex of row 0.
  std::map<int64_t, int64_t> firsts_;
  Graph graph_;
};

/// New numbers cost plans and memory, so they must save a good part of the traffic, and may not
/// leave the ranks waiting for one.
bool pays(const Nodes &nodes, const Parts &parts) {
  constexpr double kMostTraffic = 0.8, kMostWork = 1.1;
  Parts ranges = nodes.ranges();
  auto before = static_cast<double>(nodes.trafficOf(ranges));
  auto after = static_cast<double>(nodes.trafficOf(parts));
  double work = nodes.workOf(ranges);
  return after < kMostTraffic * before && nodes.workOf(parts) < kMostWork * work;
}

} // namespace

void partitionNodes(Context &host, const std::set<int64_t> &sizes,
                    std::span<const Relation> relations, bool isForced) {
  int64_t entries = 0;
  for (const Relation &relation : relations)
    entries += relation.count;
  // A single row may stand for many in a broadcast.
  if (*sizes.begin() < 2 || isHypersparse(*sizes.rbegin(), sumOverRanks(entries)) ||
      (!isForced && isWellNumbered(relations)))
    return;
  Nodes nodes(host, sizes, relations);
  if (sumOverRanks(nodes.graph().linkCount()) == 0)
    return;
  Parts parts = partitionByLevels(nodes.graph());
  if (isForced || pays(nodes, parts))
    nodes.renumber(parts, nodes.isLocallyOrdered() ? nodes.graph().ownNumbers()
                                                   : orderWithinParts(nodes.graph(), parts));
}

} // namespace sparse_mlir::driver
