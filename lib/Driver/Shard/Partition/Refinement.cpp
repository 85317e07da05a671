// Label propagation again, now with the parts as labels.
#include "Parts.h"

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

constexpr int kRounds = 12;
/// How much more than the mean a part may take.
constexpr double kImbalance = 1.02;

struct Move {
  int64_t gain, vertex;
  int32_t part;
};

/// Half of the vertices may move in a round, so that two neighbours seldom swap their parts. Moves
/// that gain nothing are made too: they let a border drift to where it is shorter.
HostList<Move> findMoves(const Graph &graph, const Parts &parts, int round) {
  Parts seen = graph.ofNeighbours(parts);
  Tally tally;
  HostList<Move> moves;
  for (int64_t vertex = 0; vertex < graph.size(); ++vertex) {
    std::span<const Link> links = graph.linksOf(vertex);
    if ((scramble(graph.first() + vertex, round / 2) + round) % 2 != 0 ||
        std::ranges::all_of(links, [&](Link link) { return seen[link.vertex] == parts[vertex]; }))
      continue;
    int64_t toOwn = 0;
    Tally::Sum best{};
    for (const Tally::Sum &sum : tally.of(links, [&](int64_t other) { return seen[other]; }))
      if (sum.key == parts[vertex])
        toOwn = sum.weight;
      else if (sum.weight > best.weight)
        best = sum;
    if (best.weight >= toOwn)
      moves.push_back({best.weight - toOwn, vertex, static_cast<int32_t>(best.key)});
  }
  return moves;
}

/// What this rank may add to each part: a share of its room, by what each rank asks for.
std::vector<Load> findAllowances(const Graph &graph, const Parts &parts,
                                 std::span<const Move> moves) {
  int count = Ranks::all().size();
  std::vector<Load> held(count), asked(count);
  for (int64_t vertex = 0; vertex < graph.size(); ++vertex)
    held[parts[vertex]] += graph.loads[vertex];
  for (const Move &move : moves)
    asked[move.part] += graph.loads[move.vertex];
  held = sumLoads(held);
  std::vector<Load> allAsked = sumLoads(asked);
  for (int part = 0; part < count; ++part)
    for (int64_t Load::*kind : {&Load::rows, &Load::entries}) {
      double room = std::max(kImbalance * static_cast<double>(graph.totalLoad.*kind) / count -
                                 static_cast<double>(held[part].*kind),
                             0.0);
      if (auto wanted = static_cast<double>(allAsked[part].*kind); wanted > room)
        asked[part].*kind =
            static_cast<int64_t>(room / wanted * static_cast<double>(asked[part].*kind));
    }
  return asked;
}

} // namespace

void refine(const Graph &graph, Parts &parts) {
  for (int round = 0; round < kRounds; ++round) {
    HostList<Move> moves = findMoves(graph, parts, round);
    std::vector<Load> allowances = findAllowances(graph, parts, moves);
    std::ranges::sort(moves, {},
                      [](const Move &move) { return std::pair(-move.gain, move.vertex); });
    for (const Move &move : moves) {
      const Load &load = graph.loads[move.vertex];
      Load &left = allowances[move.part];
      if (load.rows > left.rows || load.entries > left.entries)
        continue;
      left += {-load.rows, -load.entries};
      parts[move.vertex] = move.part;
    }
  }
}

} // namespace sparse_mlir::driver
