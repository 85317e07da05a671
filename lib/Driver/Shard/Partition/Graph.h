// A weighted, undirected graph whose vertices are divided over the ranks.
#pragma once

#include "Runtime/Distributed/Lists.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::driver {

using runtime::Counts;
using runtime::HostList;
using runtime::IndexList;
using runtime::RemoteElements;

/// The work of a vertex or a part. Dense ops cost by rows and sparse ones by entries, so each of
/// the two is balanced on its own.
struct Load {
  Load &operator+=(const Load &more) {
    rows += more.rows;
    entries += more.entries;
    return *this;
  }

  int64_t rows = 0, entries = 0;
};

/// Collective. The sum of each of some loads over the ranks.
std::vector<Load> sumLoads(std::span<const Load> own);

/// An edge, seen from one of its ends.
struct Link {
  static constexpr int kVertexBits = 40;
  static constexpr int64_t kHeaviest = (1 << 23) - 1;

  static Link to(int64_t vertex, int64_t weight) { return {vertex, std::min(weight, kHeaviest)}; }

  int64_t vertex : kVertexBits;
  int64_t weight : 64 - kVertexBits;
};

struct Edge {
  int64_t from;
  Link link;
};

/// A hash of two numbers. It stands in for chance, so that every run makes the same choices.
inline uint64_t scramble(uint64_t number, uint64_t salt) {
  constexpr uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  number += (salt + 1) * kGoldenRatio;
  for (int round = 0; round < 2; ++round)
    number = (number ^ number >> 32) * kGoldenRatio;
  return number ^ number >> 32;
}

/// Adds up the weights of one vertex's links by some key of their other ends.
class Tally {
public:
  struct Sum {
    int64_t key, weight;
  };

  /// The sums are in the order in which their keys first occur, and last until the next call.
  template <class KeyOf>
  std::span<const Sum> of(std::span<const Link> links, const KeyOf &keyOf) {
    constexpr uint64_t kSpread = 0x9E3779B97F4A7C15;
    size_t size = std::bit_ceil(4 * links.size() + 2);
    int shift = std::countl_zero(size - 1);
    slots_.assign(size, 0);
    sums_.clear();
    for (Link link : links) {
      int64_t key = keyOf(int64_t{link.vertex});
      size_t slot = key * kSpread >> shift;
      while (slots_[slot] != 0 && sums_[slots_[slot] - 1].key != key)
        slot = (slot + 1) & (size - 1);
      if (slots_[slot] == 0) {
        sums_.push_back({key, 0});
        slots_[slot] = sums_.size();
      }
      sums_[slots_[slot] - 1].weight += link.weight;
    }
    return sums_;
  }

private:
  /// A hash table of positions in `sums_`, counted from 1.
  HostList<uint32_t> slots_;
  HostList<Sum> sums_;
};

class Graph {
public:
  /// Appends the edges that come from one of a rank's items. It is called twice for each.
  using EdgesOf = FunctionRef<void(int64_t item, HostList<Edge> &edges)>;

  /// Collective. Any rank may list any edge, but each must be listed from both of its ends, and
  /// none may be a loop. Repeats add up. `loads` are those of this rank's vertices.
  Graph(Counts starts, HostList<Load> loads, int64_t items, EdgesOf edgesOf);

  int64_t total() const { return starts.back(); }
  /// The number of this rank's vertices, and of the first.
  int64_t size() const { return std::ssize(loads); }
  int64_t first() const { return starts[runtime::Ranks::all().rank()]; }
  IndexList ownNumbers() const {
    return runtime::listOf(size(), [&](int64_t vertex) { return first() + vertex; });
  }
  int64_t linkCount() const { return offsets_.back(); }
  /// Their vertices count among this rank's neighbours.
  std::span<const Link> linksOf(int64_t vertex) const {
    return {links_.data() + offsets_[vertex], links_.data() + offsets_[vertex + 1]};
  }
  /// Collective. From a value for each of this rank's vertices, one for each of its neighbours.
  template <class T>
  HostList<T> ofNeighbours(const HostList<T> &own) const {
    return neighbours_->read(own);
  }

  Counts starts;
  HostList<Load> loads;
  Load totalLoad;

private:
  void receiveLinks(int64_t items, EdgesOf edgesOf);
  void mergeRepeats();

  IndexList offsets_;
  HostList<Link> links_;
  std::optional<RemoteElements> neighbours_;
};

/// Collective. Where each of this rank's `sizes` starts, behind those of the ranks before.
IndexList startsOverRanks(IndexList sizes);

} // namespace sparse_mlir::driver
