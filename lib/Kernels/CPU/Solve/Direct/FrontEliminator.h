// Eliminates the candidates of one front, with threshold pivoting. A block of pivots is computed
// into the panel and judged afterwards. The front itself changes only when the panel is full, so
// what follows an unusable pivot is simply dropped.
#pragma once

#include "FrontalFactors.h"
#include "Multifrontal.h"
#include "Scalars.h"

#include <numeric>

namespace sparse_mlir::kernels::cpu {

/// Thrown where a factorization gives up, to stop all threads.
struct NoUsablePivots {};

/// The columns of each front, from when it is assembled until its parent is.
template <class T>
class Remainders {
public:
  Remainders(size_t count, HostMemory *memory) : lines_(count, memory) {}
  ~Remainders() {
    // Blocks that came through a thread's cache must go back through one.
    BlockCache cache(lines_.get_allocator().resource());
    for (Lines<T> &lines : lines_)
      lines.clear(&cache);
  }

  Lines<T> &operator[](int32_t front) { return lines_[front]; }

private:
  HostVector<Lines<T>> lines_;
};

/// What the fronts of one factorization share.
template <class T>
struct Factorization {
  FrontalFactors<T> &factors;
  const T *values;
  const Pivoting &pivoting;
  const FrontKernels<T> &kernels;
  Remainders<T> &remainders;
  int64_t chunkRoom;
};

template <class T>
class FrontEliminator {
public:
  FrontEliminator(const Factorization<T> &job, Worker &worker, int32_t number, int32_t delayed)
      : job_(job), kernels_(job.kernels), worker_(worker), front_(job.factors.plan->list[number]),
        result_(job.factors.list[number]), lines_(job.remainders[number]),
        arena_(job.factors.arenas[worker.number()]), sides_(job.factors.sides),
        grain_(job.kernels.grain), size_(front_.size() + delayed),
        groups_(groupOf(size_ + grain_ - 1)) {
    int32_t candidates = front_.pivots + delayed;
    result_ = {candidates, 0, arena_.take<T *>(sides_ * candidates), arena_.take<T>(candidates),
               nullptr};
    if (delayed > 0)
      listSteps();
  }
  FrontEliminator(const FrontEliminator &) = delete;
  ~FrontEliminator() { panel_.clear(worker_.cache()); }

  void run() {
    // Entries of `U` beyond this would show that elements grow, as in Wilkinson's matrix.
    constexpr double kMostGrowth = 0x1p20;
    openPanel();
    dense_ = {size_,
              sides_,
              lines_.table(),
              panel_.table(),
              0,
              result_.inversePivots,
              {job_.pivoting.slack, sides_ == 1 ? HUGE_VAL : kMostGrowth},
              job_.pivoting.mustBeDefinite};
    // A pivot that was too small may do once others are eliminated. A root must use them all.
    bool isRoot = front_.parent < 0;
    if (sweep() && sweep() && isRoot)
      while (sweep()) {
      }
    if (isRoot && result_.delayed() > 0 && !dense_.mustBeDefinite) {
      dense_.bounds[sides_ - 1] = HUGE_VAL;
      while (sweep()) {
      }
    }
    flush();
  }

private:
  /// The most pivots that are judged together.
  static constexpr int32_t kBlockPivots = 32;
  /// The multiplications that repay a thread's help.
  static constexpr int64_t kTaskWork = 1 << 17;

  int32_t groupOf(int32_t position) const {
    return position >> std::countr_zero(static_cast<uint32_t>(grain_));
  }

  void listSteps() {
    const Fronts &plan = *job_.factors.plan;
    int32_t *steps = result_.steps = arena_.take<int32_t>(2 * result_.candidates);
    for (int side : {0, 1}) {
      std::iota(steps, steps + front_.pivots, front_.firstPivot);
      steps += front_.pivots;
      for (int32_t child = front_.firstChild; child >= 0; child = plan.list[child].nextSibling) {
        const FactoredFront<T> &own = job_.factors.list[child];
        for (int32_t position = own.eliminated; position < own.candidates; ++position)
          *steps++ = own.stepAt(plan.list[child], side, position);
      }
    }
  }

  /// A deeper panel reads and writes the front less often, which matters once that leaves the
  /// cache.
  void openPanel() {
    constexpr int32_t kDepth = 128, kLargeSize = 2048;
    int32_t most = size_ < kLargeSize ? kDepth : 2 * kDepth;
    depth_ = result_.candidates;
    if (depth_ > most)
      depth_ = static_cast<int32_t>(roundUp(ceilDiv(depth_, ceilDiv(depth_, most)), grain_));
    panel_.open(2 * groups_, worker_.cache());
    panel_.extend(
        2 * groups_, depth_ * grain_, [](int32_t) { return 0; }, job_.chunkRoom, worker_.cache());
  }

  /// Tries each candidate that is left. True if it has used some, but not all.
  bool sweep() {
    int32_t &done = result_.eliminated, before = done;
    int32_t width = kBlockPivots, mended = -1;
    for (int32_t end = result_.candidates; done < end;) {
      if (done - dense_.firstPivot == depth_)
        flush();
      int32_t stop = std::min({(done & -grain_) + width, dense_.firstPivot + depth_, end});
      done = factorBlock({done, stop});
      width = done == stop ? std::min(2 * width, kBlockPivots) : grain_;
      if (done == stop)
        continue;
      if (dense_.mustBeDefinite)
        return false;
      if (sides_ == 1 || std::exchange(mended, done) == done || !findBetterRow()) {
        postpone(--end);
        mended = -1;
      }
    }
    return done > before && result_.delayed() > 0;
  }

  int32_t factorBlock(Range pivots) {
    int32_t below = groupOf(pivots.end + grain_ - 1);
    for (int32_t begin = pivots.begin; begin < pivots.end;) {
      int32_t group = groupOf(begin), end = std::min((group + 1) * grain_, pivots.end);
      int32_t usable = kernels_.factorDiagonal(dense_, {begin, end});
      begin = kernels_.factorRows(dense_, {begin, usable}, {group + 1, below});
      if (begin < end)
        pivots.end = begin;
    }
    int64_t groupWork = int64_t{grain_} * kBlockPivots * (pivots.end - dense_.firstPivot + 1);
    if ((groups_ - below) * groupWork < 2 * kTaskWork)
      return kernels_.factorRows(dense_, pivots, {below, groups_});
    auto step = static_cast<int32_t>(roundUp(ceilDiv(kTaskWork, groupWork), kTileGroups));
    std::atomic<int32_t> least = pivots.end;
    worker_.forEach(ceilDiv(groups_ - below, step), [&](int64_t task) {
      auto first = static_cast<int32_t>(below + task * step);
      int32_t usable =
          kernels_.factorRows(dense_, pivots, {first, std::min(first + step, groups_)});
      for (int32_t seen = least; usable < seen && !least.compare_exchange_weak(seen, usable);) {
      }
    });
    return least;
  }

  /// Keeps the panel as factors, and applies it to the rest of the front.
  void flush() {
    constexpr int32_t kStoredTogether = 16, kBlockRows = 96, kBlockColumns = 192;
    int32_t begin = dense_.firstPivot, end = result_.eliminated, first = groupOf(end);
    if (begin == end)
      return;
    for (int side = 0; side < sides_; ++side)
      for (int32_t pivot = begin; pivot < end; ++pivot)
        factorOf(side, pivot) = arena_.take<T>(size_ - pivot - 1) - pivot - 1;
    auto store = [&](int32_t from, int32_t to) {
      for (int side = 0; side < sides_; ++side)
        for (int32_t pivot = from; pivot < to; ++pivot)
          kernels_.store(dense_, side, pivot, factorOf(side, pivot));
    };
    if (size_ - begin <= 2 * kBlockRows) {
      store(begin, end);
      if (end < size_)
        kernels_.update(dense_, end, {first, groups_}, {first, groups_});
    } else {
      int32_t high = groupOf(kBlockRows), wide = groupOf(kBlockColumns);
      int64_t down = end < size_ ? ceilDiv(groups_ - first, high) : 0;
      int64_t across = ceilDiv(groups_ - first, wide), blocks = down * across;
      worker_.forEach(blocks + ceilDiv(end - begin, kStoredTogether), [&](int64_t task) {
        if (auto from = static_cast<int32_t>(begin + (task - blocks) * kStoredTogether);
            task >= blocks)
          return store(from, std::min(from + kStoredTogether, end));
        // From the last rows up, so that the smallest blocks come last.
        auto row = static_cast<int32_t>(first + (down - 1 - task / across) * high);
        auto column = static_cast<int32_t>(first + task % across * wide);
        if (int32_t endRow = std::min(row + high, groups_); column < endRow)
          kernels_.update(dense_, end, {row, endRow}, {column, std::min(column + wide, endRow)});
      });
    }
    dense_.firstPivot = end;
    lines_.release(sides_ * first * grain_, worker_.cache());
  }

  T *&factorOf(int side, int32_t pivot) const {
    return result_.columns[side * result_.candidates + pivot];
  }
  T &inPanel(int side, int32_t row, int32_t pivot) const {
    return dense_.panel[2 * groupOf(row) + side]
                       [(pivot - dense_.firstPivot) * grain_ + (row & (grain_ - 1))];
  }
  /// An element of the front, or with `side` 1 of its transpose. A Hermitian front has no upper
  /// ones.
  T &at(int side, int32_t row, int32_t column) const {
    if (side == 1)
      std::swap(row, column);
    return row >= column ? dense_.columns[sides_ * column][row]
                         : dense_.columns[2 * row + 1][column];
  }

  /// Brings the largest candidate of the next column to the diagonal, if that makes it usable.
  bool findBetterRow() {
    int32_t pivot = result_.eliminated, best = pivot;
    double largest = 0, largestCandidate = 0;
    for (int32_t group = groupOf(pivot); group < groups_; ++group) {
      T values[kWidestGrain];
      std::copy_n(dense_.columns[2 * pivot] + group * grain_, grain_, values);
      for (int32_t earlier = dense_.firstPivot; earlier < pivot; ++earlier) {
        const T *lower = &inPanel(0, group * grain_, earlier), upper = inPanel(1, pivot, earlier);
        for (int32_t i = 0; i < grain_; ++i)
          values[i] -= lower[i] * upper;
      }
      for (int32_t row = std::max(group * grain_, pivot); row < (group + 1) * grain_; ++row) {
        double magnitude = magnitudeOf(values[row - group * grain_]);
        largest = std::max(largest, magnitude);
        if (row < result_.candidates && magnitude > largestCandidate)
          std::tie(best, largestCandidate) = std::pair(row, magnitude);
      }
    }
    // A column of zeros stays one, and to delay many would make the root huge.
    if (largest == 0)
      throw NoUsablePivots();
    if (best == pivot || largestCandidate * dense_.bounds[0] < largest)
      return false;
    exchange(0, best);
    return true;
  }

  /// Exchanges the next row, or with `side` 1 the next column, for a later one.
  void exchange(int side, int32_t other) {
    int32_t pivot = result_.eliminated;
    if (!result_.steps)
      listSteps();
    int32_t *steps = result_.steps + side * result_.candidates;
    std::swap(steps[pivot], steps[other]);
    for (int32_t earlier = dense_.firstPivot; earlier < pivot; ++earlier)
      std::swap(inPanel(side, pivot, earlier), inPanel(side, other, earlier));
    if (side < sides_)
      for (int32_t earlier = 0; earlier < dense_.firstPivot; ++earlier)
        std::swap(factorOf(side, earlier)[pivot], factorOf(side, earlier)[other]);
    if (sides_ == 2)
      for (int32_t column = pivot; column < size_; ++column)
        std::swap(at(side, pivot, column), at(side, other, column));
  }

  /// Exchanges the next candidate, row and column, for a later one.
  void postpone(int32_t other) {
    int32_t pivot = result_.eliminated;
    if (other == pivot)
      return;
    for (int side : {0, 1})
      exchange(side, other);
    if (sides_ == 2)
      return;
    std::swap(at(0, pivot, pivot), at(0, other, other));
    for (int32_t between = pivot + 1; between < other; ++between) {
      T &inColumn = at(0, between, pivot), &inRow = at(0, other, between);
      inColumn = conjugateOf(std::exchange(inRow, conjugateOf(inColumn)));
    }
    at(0, other, pivot) = conjugateOf(at(0, other, pivot));
    for (int32_t row = other + 1; row < size_; ++row)
      std::swap(at(0, row, pivot), at(0, row, other));
  }

  const Factorization<T> &job_;
  const FrontKernels<T> &kernels_;
  Worker &worker_;
  const Front &front_;
  FactoredFront<T> &result_;
  Lines<T> &lines_;
  Arena &arena_;
  const int sides_;
  const int32_t grain_, size_, groups_;
  Lines<T> panel_;
  /// The pivots that the panel can hold.
  int32_t depth_ = 0;
  DenseFront<T> dense_ = {};
};

} // namespace sparse_mlir::kernels::cpu
