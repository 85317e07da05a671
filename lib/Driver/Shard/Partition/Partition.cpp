#include "Partition.h"

#include "Nodes.h"
#include "Parts.h"
#include "Runtime/Ops/Shard/Places.h"

namespace sparse_mlir::driver {
namespace {

using namespace runtime;

/// The sizes that relations tie together. Each such group is a graph of its own.
std::vector<std::set<int64_t>> groupSizes(std::span<const Relation> relations) {
  std::vector<std::set<int64_t>> groups;
  for (const Relation &relation : relations) {
    if (!relation.columns)
      continue;
    std::set<int64_t> joined = {relation.rows.total, relation.columns->total};
    std::erase_if(groups, [&](const std::set<int64_t> &group) {
      bool isTied = group.contains(relation.rows.total) || group.contains(relation.columns->total);
      if (isTied)
        joined.insert(group.begin(), group.end());
      return isTied;
    });
    groups.push_back(joined);
  }
  return groups;
}

/// Whether most edges lie on the rank that has one of their ends, and always the same.
bool isWellPlaced(const EdgeList &list) {
  return std::ranges::any_of(list.ends, [&](const RowNumbers &nodes) {
    Counts starts = Ranks::all().division(nodes.total);
    int64_t atHome = 0;
    for (int64_t edge = 0; edge < list.count; ++edge)
      atHome += ownerOf(starts, nodes[edge]) == Ranks::all().rank() ? 1 : 0;
    return 4 * sumOverRanks(atHome) >= 3 * list.total;
  });
}

/// Each item gets as many consecutive positions as its size, from `next` of its element on. Gives
/// the first position of each item.
IndexList allot(const RemoteElements &elements, const IndexList &sizes, IndexList next) {
  IndexList firsts;
  firsts.reserve(elements.asked.size());
  elements.write([&](int64_t item) { return sizes[item]; },
                 [&](int64_t element, int64_t size) {
                   firsts.push_back(next[element]);
                   next[element] += size;
                 });
  return elements.delivery.reply(firsts);
}

/// Sorts the edges by the places of their targets. It only counts them for that, so the edges of a
/// hub never meet on one rank.
void followTargets(const EdgeList &list) {
  constexpr double kImbalance = 1.1;
  Ranks &ranks = Ranks::all();
  const RowNumbers &targets = list.ends.back();
  IndexList places = listOf(list.count, [&](int64_t edge) { return targets[edge]; });
  findPlaces(targets.total, places);
  Distinct reached(list.count, targets.total, [&](int64_t edge) { return places[edge]; });
  IndexList counts(reached.numbers.size());
  for (int64_t place : places)
    ++counts[reached.positionOf(place)];

  Counts nodes = ranks.division(targets.total);
  RemoteElements owners(nodes, reached.numbers);
  IndexList degrees(nodes[ranks.rank() + 1] - nodes[ranks.rank()]);
  int64_t own = 0;
  owners.write([&](int64_t at) { return counts[at]; },
               [&](int64_t node, int64_t count) {
                 degrees[node] += count;
                 own += count;
               });
  IndexList next = allot(owners, counts, startsOverRanks(std::move(degrees)));
  for (int64_t &place : places)
    place = next[reached.positionOf(place)]++;

  // The ranks end where their nodes do, unless that would give one of them too many.
  Counts shares = ranks.allGather(own);
  bool isBalanced = static_cast<double>(std::ranges::max(shares)) * ranks.size() <=
                    kImbalance * static_cast<double>(list.total);
  RemoteElements slots(isBalanced ? startsOf(shares) : ranks.division(list.total), places);
  IndexList numbers(slots.asked.size());
  slots.write([&](int64_t edge) { return list.first + edge; },
              [&](int64_t slot, int64_t number) { numbers[slot] = number; });
  Numbering::set(std::move(numbers));
}

} // namespace

void divideByEntries(Context &host, Inputs inputs) {
  std::map<int64_t, RowCounter> counters;
  for (const Relation &relation : findRelations(inputs, {})) {
    int64_t rows = relation.rows.total;
    RowCounter &counter = counters.try_emplace(rows, rows).first->second;
    for (int64_t entry = 0; entry < relation.count; ++entry)
      if (relation.rows.isValid(entry))
        counter.addEntry(relation.rows[entry]);
  }
  for (const auto &[rows, counter] : counters)
    Ranks::all().setDivision(counter.divide(host));
}

void partition(Context &host, Inputs inputs, Options::Partition method) {
  if (method == Options::Partition::Rows)
    return;
  bool isForced = method == Options::Partition::Metis;
  if (!hasMetis()) {
    if (isForced)
      fail("this build lacks the METIS plugin; install METIS's "
           "headers, and build with scripts/build");
    return;
  }
  std::vector<EdgeList> lists = findEdgeLists(inputs);
  std::vector<Relation> relations = findRelations(inputs, lists);
  std::set<int64_t> nodeSizes;
  for (const std::set<int64_t> &sizes : groupSizes(relations)) {
    std::vector<Relation> within;
    std::ranges::copy_if(relations, std::back_inserter(within),
                         [&](const Relation &each) { return sizes.contains(each.rows.total); });
    partitionNodes(host, sizes, within, isForced);
    nodeSizes.insert(sizes.begin(), sizes.end());
  }
  // Rows that are nodes, or hold entries, have their places by now.
  for (const Relation &relation : relations)
    nodeSizes.insert(relation.rows.total);
  for (const EdgeList &list : lists)
    nodeSizes.insert(list.ends.back().total);
  for (const EdgeList &list : lists) {
    int64_t nodes = list.ends.back().total;
    // A single index may be anything, such as seeds, and follows only nodes that have moved.
    bool gains =
        Numbering::of(nodes) || (list.ends.size() > 1 && (isForced || !isWellPlaced(list)));
    if (gains && list.total > 1 && !nodeSizes.contains(list.total) &&
        !isHypersparse(nodes, list.total))
      followTargets(list);
  }
  host.device().allocator().trim();
}

void followEntries(Context &context, std::span<const PlacedEntries> inputs) {
  for (auto [rows, pattern] : inputs) {
    const Numbering *numbering = Numbering::of(rows);
    int64_t total = sumOverRanks(pattern->nnz());
    if (numbering && total > 1 && !Numbering::of(total) &&
        std::ranges::count(inputs, total, &PlacedEntries::rows) == 0)
      Numbering::set(numbersOfEntries(context, *pattern, *numbering));
  }
  context.endOp();
}

} // namespace sparse_mlir::driver
