#include "Fronts.h"

#include "Ordering/EliminationTree.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Error.h"

#include <numeric>

namespace sparse_mlir::kernels::cpu {
namespace {

int64_t valuesOf(int64_t pivots, int64_t border) {
  return pivots * (pivots + 1) / 2 + pivots * border;
}

/// For each step, the last step of its front. A front joins its parent if that stores few more
/// zeros, against the border that then need not be passed on.
HostVector<int32_t> amalgamate(const EliminationTree &tree) {
  constexpr int64_t kFreeZeros = 40;
  constexpr double kZerosPerBorderValue = 0.25, kZerosPerValue = 0.1;
  auto size = static_cast<int32_t>(tree.order.size());
  HostMemory *memory = tree.order.get_allocator().resource();
  HostVector<int32_t> lasts = identityOf(size, memory), pivots(size, 1, memory);
  HostVector<int64_t> zeros(size, memory);
  for (int32_t step = 0; step < size; ++step) {
    int32_t parent = tree.parents[step];
    if (parent == size)
      continue;
    int64_t border = tree.counts[step] - 1, parentBorder = tree.counts[parent] - 1;
    int64_t added = pivots[step] * (pivots[parent] + parentBorder - border);
    int64_t total = zeros[step] + zeros[parent] + added;
    if (added > kFreeZeros + kZerosPerBorderValue * valuesOf(border, 0) ||
        (added > 0 && total > kFreeZeros + kZerosPerValue * valuesOf(pivots[step] + pivots[parent],
                                                                     parentBorder)))
      continue;
    lasts[step] = parent;
    pivots[parent] += pivots[step];
    zeros[parent] = total;
  }
  for (int32_t step = size - 1; step >= 0; --step)
    lasts[step] = lasts[lasts[step]];
  return lasts;
}

class Analysis {
public:
  Analysis(Fronts &fronts, const HostPattern &pattern, const HostVector<int32_t> &matching)
      : fronts_(fronts), pattern_(pattern), matching_(matching), memory_(pattern.memory()),
        graph_(graphOf(pattern, matching)) {}

  /// An unknown with no diagonal entry, such as a pressure, has no pivot until some of its
  /// neighbours are eliminated. The host can delay it, but a device cannot, so it waits for half of
  /// them.
  EliminationTree chooseTree(Stream &stream) const {
    EliminationTree tree = chooseOrder(stream, graph_);
    if (tree.work < kLeastWorkForDevice)
      return tree;
    HostVector<int32_t> steps = inverseOf(tree.order), turns(steps, memory_), others(memory_);
    for (int32_t vertex = 0; vertex < graph_.size(); ++vertex) {
      if (hasDiagonal(vertex) || graph_[vertex].empty())
        continue;
      others.clear();
      for (int32_t other : graph_[vertex])
        others.push_back(steps[other]);
      auto enough = others.begin() + std::ssize(others) / 2;
      std::ranges::nth_element(others, enough);
      turns[vertex] = std::max(steps[vertex], *enough);
    }
    if (turns == steps)
      return tree;
    std::ranges::sort(tree.order, {},
                      [&](int32_t vertex) { return std::pair(turns[vertex], -steps[vertex]); });
    return {graph_, tree.order};
  }

  /// Fronts are numbered by their last steps, which keeps them in a postorder.
  void findFronts(const EliminationTree &tree) {
    int32_t size = graph_.size();
    HostVector<int32_t> numbers = amalgamate(tree);
    int32_t count = 0;
    for (int32_t step = 0; step < size; ++step)
      count += numbers[step] == step;
    HostVector<Front> &list = fronts_.list;
    list.resize(count);
    for (int32_t step = size - 1; step >= 0; --step) {
      if (int32_t last = numbers[step]; last != step) {
        ++list[numbers[step] = numbers[last]].pivots;
        continue;
      }
      int32_t parent = tree.parents[step] == size ? -1 : numbers[tree.parents[step]];
      numbers[step] = --count;
      int32_t sibling = parent < 0 ? -1 : std::exchange(list[parent].firstChild, count);
      list[count] = {0, 1, tree.counts[step] - 1, parent, -1, sibling, 0};
    }
    fronts_.work = tree.work;
    int32_t steps = 0;
    int64_t borders = 0;
    for (Front &front : list) {
      front.firstPivot = steps += front.pivots;
      front.firstBorder = std::exchange(borders, borders + front.border);
      fronts_.valueCount += valuesOf(front.pivots, front.border);
      fronts_.widest = std::max(fronts_.widest, front.size());
    }
    frontOfStep_.resize(size);
    fronts_.columns.resize(size);
    for (int32_t step = size - 1; step >= 0; --step) {
      int32_t place = --list[numbers[step]].firstPivot;
      fronts_.columns[place] = tree.order[step];
      frontOfStep_[place] = numbers[step];
    }
  }

  /// A front's pivots may be in any order. In that of their first neighbours, the part of them in a
  /// descendant's border is mostly consecutive. Those with no diagonal entry come last, by when the
  /// others have filled it in.
  void sortPivots() {
    steps_ = inverseOf(fronts_.columns);
    HostVector<std::pair<int32_t, int32_t>> keyed(memory_);
    for (const Front &front : fronts_.list) {
      keyed.clear();
      for (int32_t vertex : std::span(&fronts_.columns[front.firstPivot], front.pivots)) {
        int32_t key = steps_[vertex];
        for (int32_t other : graph_[vertex])
          key = std::min(key, steps_[other]);
        keyed.emplace_back(hasDiagonal(vertex) ? key : key + graph_.size(), vertex);
      }
      std::ranges::sort(keyed);
      for (int32_t step = front.firstPivot; auto [key, vertex] : keyed)
        fronts_.columns[steps_[vertex] = step++] = vertex;
    }
    fronts_.rows.resize(graph_.size());
    std::ranges::transform(fronts_.columns, fronts_.rows.begin(),
                           [&](int32_t column) { return matching_[column]; });
  }

  /// A step is in the border of each front on the way from its earlier neighbours to its own.
  void findBorders() {
    const HostVector<Front> &list = fronts_.list;
    fronts_.borders.resize(list.back().firstBorder);
    fronts_.positionsInParent.resize(list.back().firstBorder);
    SideEntries &lower = fronts_.sides[0];
    lower.offsets.resize(graph_.size() + 2);
    for (int32_t step = 0; step < graph_.size(); ++step)
      for (int32_t column : pattern_[fronts_.rows[step]])
        lower.offsets[steps_[column] + 2] += steps_[column] <= step;
    std::partial_sum(lower.offsets.begin(), lower.offsets.end(), lower.offsets.begin());
    lower.entries.resize(lower.offsets.back());

    struct Latest {
      int32_t step, position;
    };
    HostVector<Latest> latest(list.size(), memory_);
    for (int32_t step = 0; step < graph_.size(); ++step) {
      int32_t own = frontOfStep_[step];
      latest[own] = {step, step - list[own].firstPivot};
      for (int32_t other : graph_[fronts_.columns[step]]) {
        int32_t *link = nullptr;
        for (int32_t at = frontOfStep_[std::min(steps_[other], step)];; at = list[at].parent) {
          bool isNew = std::exchange(latest[at].step, step) != step;
          int32_t position = latest[at].position += isNew;
          if (link)
            *link = position;
          if (!isNew)
            break;
          int64_t place = list[at].firstBorder + position - list[at].pivots;
          fronts_.borders[place] = step;
          link = &fronts_.positionsInParent[place];
        }
      }
      int32_t row = fronts_.rows[step];
      for (int32_t entry = pattern_.offsets[row]; entry < pattern_.offsets[row + 1]; ++entry)
        if (int32_t earlier = steps_[pattern_.columns[entry]]; earlier <= step)
          lower.entries[lower.offsets[earlier + 1]++] = {entry,
                                                         latest[frontOfStep_[earlier]].position};
    }
  }

  void findUpperEntries() {
    SideEntries &upper = fronts_.sides[1];
    upper.offsets.resize(graph_.size() + 1);
    upper.entries.reserve(pattern_.nnz() - fronts_.sides[0].entries.size());
    HostVector<int32_t> positions(graph_.size(), memory_);
    for (const Front &front : fronts_.list) {
      std::iota(&positions[front.firstPivot], &positions[front.firstPivot] + front.pivots, 0);
      for (int32_t position = front.pivots; int32_t step : fronts_.borderOf(front))
        positions[step] = position++;
      for (int32_t step = front.firstPivot; step < front.firstPivot + front.pivots; ++step) {
        int32_t row = fronts_.rows[step];
        for (int32_t entry = pattern_.offsets[row]; entry < pattern_.offsets[row + 1]; ++entry)
          if (int32_t later = steps_[pattern_.columns[entry]]; later > step)
            upper.entries.push_back({entry, positions[later]});
        upper.offsets[step + 1] = static_cast<int32_t>(upper.entries.size());
      }
    }
  }

private:
  bool hasDiagonal(int32_t vertex) const {
    return std::ranges::binary_search(pattern_[matching_[vertex]], vertex);
  }

  Fronts &fronts_;
  const HostPattern &pattern_;
  const HostVector<int32_t> &matching_;
  HostMemory *memory_;
  Graph graph_;
  HostVector<int32_t> steps_{memory_}, frontOfStep_{memory_};
};

/// A subtree is small if it has a small share both of the factoring and of a solve.
HostVector<FrontTask> cutIntoTasks(const HostVector<Front> &list) {
  constexpr double kShares = 256, kLeastValues = 1 << 13, kValuesLikeFront = 64;
  auto memory = list.get_allocator();
  auto valuesIn = [&](const Front &front) {
    return kValuesLikeFront + static_cast<double>(valuesOf(front.pivots, front.border));
  };
  double values = 0, work = 0;
  for (const Front &front : list) {
    values += valuesIn(front);
    work += valuesIn(front) * front.size();
  }
  // Of each subtree, in tasks.
  HostVector<float> loads(list.size(), memory);
  HostVector<FrontTask> tasks(memory);
  HostVector<int32_t> taskOfFront(list.size(), memory);
  // The fronts before `begin` have their task; the others are small subtrees that weigh `load`.
  int32_t begin = 0;
  double load = 0, mostShares = std::min(kShares, values / kLeastValues);
  for (int32_t number = 0; number < std::ssize(list); ++number) {
    const Front &front = list[number];
    double share = valuesIn(front) * (1 / values + front.size() / work) / 2;
    loads[number] += static_cast<float>(share * mostShares);
    if (front.parent >= 0)
      loads[front.parent] += loads[number];
  }
  auto isSmall = [&](int32_t number) { return number >= 0 && loads[number] <= 1; };
  for (int32_t number = 0; number < std::ssize(list); ++number) {
    const Front &front = list[number];
    if (isSmall(front.parent))
      continue;
    // A task's last front decides its parent. Only an only child, or small siblings, may precede.
    const FrontTask *last = tasks.empty() ? nullptr : &tasks.back();
    bool joins = isSmall(number)
                     ? last && isSmall(begin - 1) && list[begin - 1].parent == front.parent &&
                           load + loads[number] <= 1
                     : front.firstChild >= 0 && front.firstChild >= last->begin;
    if (!joins)
      tasks.push_back({begin, 0});
    load = (joins ? load : 0) + loads[number];
    tasks.back().end = begin = number + 1;
    taskOfFront[number] = static_cast<int32_t>(tasks.size() - 1);
  }
  for (int32_t number = 0; number < std::ssize(tasks); ++number)
    if (int32_t above = list[tasks[number].end - 1].parent; above >= 0) {
      FrontTask &parent = tasks[tasks[number].parent = taskOfFront[above]];
      tasks[number].nextSibling = std::exchange(parent.firstChild, number);
      ++parent.children;
    }
  return tasks;
}

bool isWorthThreads(const Fronts &fronts) {
  constexpr int64_t kLeastValues = 1 << 15;
  return fronts.valueCount >= kLeastValues;
}

void descendFrom(const Fronts &fronts, Worker &worker, int32_t number, Fronts::Visit visit) {
  const FrontTask &task = fronts.tasks[number];
  for (int32_t front = task.end - 1; front >= task.begin; --front)
    visit(worker, front);
  for (int32_t child = task.firstChild; child >= 0; child = fronts.tasks[child].nextSibling)
    worker.spawn(
        [&fronts, child, visit](Worker &next) { descendFrom(fronts, next, child, visit); });
}

} // namespace

Fronts::Fronts(Stream &stream, const HostPattern &pattern, const HostVector<int32_t> &matching,
               bool isHermitian, int64_t mostBytes)
    : rows(pattern.memory()), columns(memory()), list(memory()), borders(memory()),
      positionsInParent(memory()), sides{SideEntries(memory()), SideEntries(memory())},
      tasks(memory()) {
  Analysis analysis(*this, pattern, matching);
  analysis.findFronts(analysis.chooseTree(stream));
  requireRoom(sizeof(double), mostBytes);
  analysis.sortPivots();
  analysis.findBorders();
  if (!isHermitian)
    analysis.findUpperEntries();
  tasks = cutIntoTasks(list);
}

void Fronts::requireRoom(int64_t entryBytes, int64_t mostBytes) const {
  if (valueCount > mostBytes / entryBytes)
    fail("out of memory on cpu: the factors need ",
         formatBytes(static_cast<double>(valueCount) * static_cast<double>(entryBytes)),
         ", more than the limit of ", formatBytes(static_cast<double>(mostBytes)),
         "; solve with cg or bicgstab needs none");
}

int64_t Fronts::bytes() const {
  auto bytesOf = [](const auto &...arrays) { return (std::span(arrays).size_bytes() + ...); };
  return static_cast<int64_t>(bytesOf(rows, columns, list, borders, positionsInParent, tasks,
                                      sides[0].offsets, sides[0].entries, sides[1].offsets,
                                      sides[1].entries));
}

void Fronts::climb(Stream &stream, Visit visit) const {
  HostVector<std::atomic<int32_t>> finishedChildren(tasks.size(), memory());
  // The last child to finish goes on with the parent.
  auto climbFrom = [&](Worker &worker, int32_t number) {
    do {
      for (int32_t front = tasks[number].begin; front < tasks[number].end; ++front)
        visit(worker, front);
      number = tasks[number].parent;
    } while (number >= 0 && ++finishedChildren[number] == tasks[number].children);
  };
  runCrew(stream, isWorthThreads(*this), memory(), [&](Worker &worker) {
    for (auto number = static_cast<int32_t>(tasks.size()); number-- > 0;)
      if (tasks[number].children == 0)
        worker.spawn([&, number](Worker &next) { climbFrom(next, number); });
  });
}

void Fronts::descend(Stream &stream, Visit visit) const {
  runCrew(stream, isWorthThreads(*this), memory(), [&](Worker &worker) {
    for (int32_t number = 0; number < std::ssize(tasks); ++number)
      if (tasks[number].parent < 0)
        worker.spawn([&, number](Worker &next) { descendFrom(*this, next, number, visit); });
  });
}

} // namespace sparse_mlir::kernels::cpu
