// Karypis and Kumar's multilevel scheme: merge pairs of neighbours until the graph is small, cut
// that, and improve the cut on the way back. METIS does the same, but on one thread, with the
// process's `rand` and signal handlers, and in memory that no limit sees.
#include "Separator.h"

#include "Kernels/CPU/Solve/Direct/BlockCache.h"

#include <array>
#include <numeric>

namespace sparse_mlir::kernels::cpu {
namespace {

class Random {
public:
  int32_t below(int32_t bound) {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return static_cast<int32_t>((state_ >> 32) * bound >> 32);
  }

private:
  uint64_t state_ = 0;
};

/// A graph at some stage of merging.
struct Level {
  int32_t size;
  const int32_t *offsets, *neighbours, *weights;
  /// How many of the original edges each one stands for. Null means 1.
  const int32_t *strengths;

  Vertices operator[](int32_t vertex) const {
    return {neighbours + offsets[vertex], neighbours + offsets[vertex + 1]};
  }
  int32_t strengthOf(int32_t edge) const { return strengths ? strengths[edge] : 1; }
};

/// The next level, in which most vertices are merged with the neighbour that they are tied to most.
class Coarsening {
public:
  Coarsening(const Level &fine, int32_t heaviest, int32_t start, HostMemory *memory)
      : groups_(fine.size, memory), offsets_(fine.size + 1, memory), weights_(fine.size, memory),
        neighbours_(fine.offsets[fine.size] + 1, memory),
        strengths_(fine.offsets[fine.size] + 1, memory) {
    Scratch<int32_t> partners(fine.size, memory);
    match(fine, heaviest, start, partners.data());
    for (int32_t vertex = 0; vertex < fine.size; ++vertex) {
      groups_[vertex] = partners[vertex] < vertex ? groups_[partners[vertex]] : size_;
      size_ += partners[vertex] >= vertex;
    }
    contract(fine, partners.data(), memory);
  }

  Level level() const {
    return {size_, offsets_.data(), neighbours_.data(), weights_.data(), strengths_.data()};
  }
  int32_t groupOf(int32_t vertex) const { return groups_[vertex]; }

private:
  /// Vertices choose in order. On a mesh that is numbered breadth first this makes more even groups
  /// than a random order, and is quicker. Those without neighbours pair up too.
  static void match(const Level &fine, int32_t heaviest, int32_t start, int32_t *partners) {
    std::fill_n(partners, fine.size, -1);
    for (int32_t turn = start, lone = -1; turn < start + fine.size; ++turn) {
      int32_t vertex = turn < fine.size ? turn : turn - fine.size;
      if (partners[vertex] >= 0)
        continue;
      int32_t room = heaviest - fine.weights[vertex];
      // The bits of a tie, which order as it does, above the complement of the neighbour's place.
      uint64_t best = 0;
      for (int32_t edge = fine.offsets[vertex]; edge < fine.offsets[vertex + 1]; ++edge) {
        int32_t other = fine.neighbours[edge], weight = fine.weights[other];
        auto strength = static_cast<float>(fine.strengthOf(edge));
        uint64_t tie = std::bit_cast<uint32_t>(strength * strength / static_cast<float>(weight));
        uint64_t isFree = (partners[other] < 0) & (weight <= room);
        best = std::max(best, (tie << 32 | ~static_cast<uint32_t>(edge)) & -isFree);
      }
      int32_t partner = best == 0 ? vertex : fine.neighbours[~static_cast<uint32_t>(best)];
      if (fine[vertex].empty() && 2 * fine.weights[vertex] <= heaviest) {
        partner = lone < 0 ? vertex : lone;
        lone = lone < 0 ? vertex : -1;
      }
      partners[partners[vertex] = partner] = vertex;
    }
  }

  void contract(const Level &fine, const int32_t *partners, HostMemory *memory) {
    // Where each group was last listed as a neighbour.
    Scratch<int32_t> edgeTo(size_, memory);
    std::fill_n(edgeTo.data(), size_, -1);
    int32_t *neighbours = neighbours_.data(), *strengths = strengths_.data();
    int32_t count = offsets_[0] = 0, ignored = fine.offsets[fine.size];
    strengths[ignored] = 0;
    for (int32_t vertex = 0; vertex < fine.size; ++vertex) {
      int32_t partner = partners[vertex], group = groups_[vertex], first = count;
      if (partner < vertex)
        continue;
      auto include = [&](int32_t member) {
        for (int32_t edge = fine.offsets[member], end = fine.offsets[member + 1]; edge < end;
             ++edge) {
          int32_t other = groups_[fine.neighbours[edge]], place = edgeTo[other];
          if (place < first) {
            neighbours[edgeTo[other] = count] = other;
            strengths[count++] = fine.strengthOf(edge);
          } else {
            strengths[place] += fine.strengthOf(edge);
          }
        }
      };
      edgeTo[group] = ignored;
      include(vertex);
      weights_[group] = fine.weights[vertex];
      if (partner != vertex) {
        include(partner);
        weights_[group] += fine.weights[partner];
      }
      edgeTo[group] = -1;
      offsets_[group + 1] = count;
    }
  }

  int32_t size_ = 0;
  Scratch<int32_t> groups_, offsets_, weights_, neighbours_, strengths_;
};

/// The weights of the two sides and of the separator.
using Weights = std::array<int32_t, 3>;

/// Lower is better: a light separator between sides of like weight.
double costOf(const Weights &weights) {
  constexpr double kAllowedLean = 0.3, kCostOfLean = 0.3;
  double sides = weights[0] + weights[1], between = weights[kInSeparator];
  double lean = (std::abs(weights[0] - weights[1]) + 0.5) / (sides + 0.5);
  return (between + 0.5) * (1 + kCostOfLean * lean * lean) +
         std::max(lean - kAllowedLean, 0.0) * (sides + between);
}

struct Cut {
  Cut(int32_t size, HostMemory *memory) : sides(size, memory), separator(memory) {}

  HostVector<uint8_t> sides;
  HostVector<int32_t> separator;
  Weights weights = {};
};

/// Fiduccia and Mattheyses's refinement. A pass pushes the separator towards one side, a vertex at
/// a time and also uphill, and then returns to the best cut that it has seen.
class Refiner {
public:
  Refiner(int32_t size, HostMemory *memory)
      : gains_(size, memory), heap_(memory), queued_(memory), moved_(memory) {}

  void refine(const Level &level, Cut &cut) {
    constexpr int kMostPasses = 6;
    uint8_t to = cut.weights[1] < cut.weights[0];
    for (int pass = 0, idle = 0; pass < kMostPasses && idle < 2; ++pass, to ^= 1)
      idle = improve(level, cut, to) ? 0 : idle + 1;
  }

private:
  /// Of equal gains the newest comes first, which lets a run of moves go on in one place. Gains
  /// only rise in a pass, so an outdated entry comes up after its vertex has left.
  void enqueue(int32_t vertex) {
    heap_.push_back((int64_t{gains_[vertex]} << 32) + std::ssize(queued_));
    queued_.push_back(vertex);
    std::ranges::push_heap(heap_);
  }

  int32_t dequeue() {
    std::ranges::pop_heap(heap_);
    int32_t vertex = queued_[static_cast<uint32_t>(heap_.back())];
    heap_.pop_back();
    return vertex;
  }

  /// Moves a vertex out of the separator, which its neighbours on the other side must then join.
  void move(const Level &level, Cut &cut, int32_t vertex, uint8_t to) {
    uint8_t *sides = cut.sides.data(), from = to ^ 1;
    auto place = [&](int32_t moving, uint8_t side) {
      cut.weights[sides[moving]] -= level.weights[moving];
      cut.weights[sides[moving] = side] += level.weights[moving];
      moved_.push_back(moving);
    };
    place(vertex, to);
    for (int32_t pulled : level[vertex]) {
      if (sides[pulled] != from)
        continue;
      place(pulled, kInSeparator);
      int32_t weight = level.weights[pulled], gain = weight;
      for (int32_t other : level[pulled]) {
        gain -= sides[other] == from ? level.weights[other] : 0;
        if (sides[other] == kInSeparator) {
          gains_[other] += weight;
          enqueue(other);
        }
      }
      gains_[pulled] = gain;
      enqueue(pulled);
    }
  }

  bool improve(const Level &level, Cut &cut, uint8_t to) {
    uint8_t *sides = cut.sides.data(), from = to ^ 1;
    heap_.clear();
    queued_.clear();
    moved_.clear();
    for (int32_t vertex : cut.separator) {
      int32_t gain = level.weights[vertex];
      for (int32_t other : level[vertex])
        gain -= (sides[other] == from) * level.weights[other];
      gains_[vertex] = gain;
      enqueue(vertex);
    }
    Weights best = cut.weights;
    double leastCost = costOf(best);
    size_t keptMoves = 0;
    constexpr int64_t kMostIdleMoves = 300;
    constexpr double kHopeless = 1.2;
    int64_t patience = std::min(3 * std::ssize(cut.separator), kMostIdleMoves);
    for (int64_t idle = 0; !heap_.empty() && idle < patience;) {
      int32_t vertex = dequeue();
      if (sides[vertex] != kInSeparator)
        continue;
      move(level, cut, vertex, to);
      ++idle;
      if (double cost = costOf(cut.weights); cost < leastCost)
        std::tie(best, leastCost, keptMoves, idle) =
            std::tuple(cut.weights, cost, moved_.size(), 0);
      else if (cost > kHopeless * leastCost)
        break;
    }
    for (; moved_.size() > keptMoves; moved_.pop_back())
      sides[moved_.back()] = sides[moved_.back()] == to ? kInSeparator : from;
    cut.weights = best;
    cut.separator.insert(cut.separator.end(), moved_.begin(), moved_.end());
    std::erase_if(cut.separator, [&](int32_t vertex) { return sides[vertex] != kInSeparator; });
    return keptMoves > 0;
  }

  /// By how much the separator gets lighter if this vertex leaves it.
  Scratch<int32_t> gains_;
  /// A gain, above a place in `queued_`.
  HostVector<int64_t> heap_;
  HostVector<int32_t> queued_, moved_;
};

class Search {
public:
  Search(const Graph &graph, HostMemory *memory)
      : memory_(memory), refiner_(graph.size(), memory),
        total_(std::reduce(graph.weights.begin(), graph.weights.end())),
        retrySize_(graph.size() > kWorthRetries ? graph.size() / kRetryShrinkage : 0) {}

  /// From the first level of `retrySize_` on, several ways of merging are tried.
  Cut cut(const Level &level, bool mayRetry) {
    if (mayRetry && level.size <= retrySize_)
      return bestOf([&] { return cut(level, false); });
    if (level.size > kCoarsest) {
      int32_t start = mayRetry ? 0 : random_.below(level.size);
      Coarsening coarser(level, 2 * total_ / kCoarsest + 1, start, memory_);
      if (coarser.level().size < level.size - level.size / 8)
        return refined(level, projected(cut(coarser.level(), mayRetry), coarser, level.size));
    }
    return bestOf([&] { return refined(level, grown(level)); });
  }

private:
  static constexpr int32_t kCoarsest = 40, kWorthRetries = 10'000, kRetryShrinkage = 32;

  template <class Make>
  static Cut bestOf(const Make &make) {
    constexpr int kTries = 3;
    Cut best = make();
    for (int tries = 1; tries < kTries; ++tries)
      if (Cut other = make(); costOf(other.weights) < costOf(best.weights))
        best = std::move(other);
    return best;
  }

  Cut refined(const Level &level, Cut cut) {
    refiner_.refine(level, cut);
    return cut;
  }

  Cut projected(const Cut &coarse, const Coarsening &coarser, int32_t size) const {
    Cut fine(size, memory_);
    fine.weights = coarse.weights;
    fine.separator.reserve(4 * coarse.separator.size());
    for (int32_t vertex = 0; vertex < size; ++vertex)
      if (uint8_t side = fine.sides[vertex] = coarse.sides[coarser.groupOf(vertex)];
          side == kInSeparator)
        fine.separator.push_back(vertex);
    return fine;
  }

  /// Grows side 0 breadth first from a random vertex. The queue is the separator.
  Cut grown(const Level &level) {
    Cut cut(level.size, memory_);
    std::ranges::fill(cut.sides, 1);
    cut.weights = {0, total_, 0};
    auto place = [&](int32_t vertex, uint8_t side) {
      cut.weights[cut.sides[vertex]] -= level.weights[vertex];
      cut.weights[cut.sides[vertex] = side] += level.weights[vertex];
      if (side == kInSeparator)
        cut.separator.push_back(vertex);
    };
    cut.separator.reserve(level.size);
    int32_t seed = random_.below(level.size), done = 0;
    for (; cut.weights[0] < cut.weights[1]; ++done) {
      if (done == std::ssize(cut.separator)) {
        while (cut.sides[seed] != 1)
          seed = (seed + 1) % level.size;
        place(seed, kInSeparator);
      }
      place(cut.separator[done], 0);
      for (int32_t other : level[cut.separator[done]])
        if (cut.sides[other] == 1)
          place(other, kInSeparator);
    }
    cut.separator.erase(cut.separator.begin(), cut.separator.begin() + done);
    return cut;
  }

  HostMemory *memory_;
  Refiner refiner_;
  Random random_;
  int32_t total_, retrySize_;
};

} // namespace

HostVector<uint8_t> findSeparator(const Graph &graph, HostMemory *memory) {
  Level finest{graph.size(), graph.offsets.data(), graph.neighbours.data(), graph.weights.data(),
               nullptr};
  return Search(graph, memory).cut(finest, true).sides;
}

} // namespace sparse_mlir::kernels::cpu
