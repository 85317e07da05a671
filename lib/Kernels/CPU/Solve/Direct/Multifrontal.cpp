// Duff and Reid's multifrontal method. A front adds its children's borders in their order, so the
// factors do not depend on which thread does what.
#include "Multifrontal.h"

#include "FrontEliminator.h"
#include "Rows.h"

namespace sparse_mlir::kernels::cpu {
namespace {

/// Small enough that what each thread leaves unused of a few chunks does not matter.
int64_t chooseChunkRoom(const Fronts &plan, int64_t valueBytes, int sides, int threads) {
  constexpr int64_t kLeastBytes = 1 << 12, kHugePage = 2 << 20;
  constexpr int64_t kChunksPerThread = 64, kColumnsPerChunk = 8;
  int64_t share = plan.valueCount * valueBytes * sides / (kChunksPerThread * threads);
  int64_t bytes = std::max(std::clamp(share, kLeastBytes, kHugePage),
                           kColumnsPerChunk * plan.widest * valueBytes);
  return roomInChunk(static_cast<int64_t>(std::bit_ceil(static_cast<uint64_t>(bytes))));
}

/// Sums a front from the matrix's entries and from what its children have left.
template <class T>
class Assembly {
public:
  Assembly(const Factorization<T> &job, Worker &worker, int32_t number)
      : job_(job), plan_(*job.factors.plan), worker_(worker), front_(plan_.list[number]),
        sides_(job.factors.sides), lines_(job.remainders[number]), shifted_(worker.cache()) {
    forEachChild([&](int32_t child) { delayed += job.factors.list[child].delayed(); });
    if (delayed == 0)
      return;
    forEachChild([&](int32_t child) {
      const Front &own = plan_.list[child];
      for (int32_t position : std::span(&plan_.positionsInParent[own.firstBorder], own.border))
        shifted_.push_back(shift(position));
    });
  }

  /// A large front is made in stripes, between which its children give back what has been added.
  void run() {
    constexpr int64_t kStripeValues = 1 << 18, kMostStripes = 16, kTaskValues = 1 << 14;
    int32_t grain = job_.kernels.grain;
    auto size = static_cast<int32_t>(roundUp(front_.size() + delayed, grain));
    int64_t stripes = std::min(ceilDiv(int64_t{size} * size / 2, kStripeValues), kMostStripes);
    lines_.open(sides_ * size, worker_.cache());
    auto firstOf = [&](int32_t line) { return line >> (sides_ - 1) & -grain; };
    for (int32_t stripe = 1, begin = 0; stripe <= stripes; ++stripe) {
      auto end = static_cast<int32_t>(size * (1 - std::sqrt(1 - 1.0 * stripe / stripes)));
      lines_.extend(sides_ * end, size, firstOf, job_.chunkRoom, worker_.cache());
      auto width = static_cast<int32_t>(ceilDiv(kTaskValues, size - begin / 2));
      worker_.forEach(ceilDiv(end - begin, width), [&](int64_t task) {
        auto first = static_cast<int32_t>(begin + task * width);
        fill({first, std::min(first + width, end)}, size);
      });
      begin = end;
      if (stripe < stripes && delayed == 0)
        forEachBorder([&](int32_t child, const int32_t *positions, Range rows) {
          job_.remainders[child].release(sides_ * firstFrom(end, positions, rows), worker_.cache());
        });
    }
    if (delayed > 0)
      addDelayed();
    forEachChild([&](int32_t child) { job_.remainders[child].clear(worker_.cache()); });
  }

  /// The pivots that the children have delayed. They come after the front's own.
  int32_t delayed = 0;

private:
  int32_t shift(int32_t planned) const { return planned + (planned < front_.pivots ? 0 : delayed); }
  T *columnOf(int side, int32_t column) const { return lines_.table()[sides_ * column + side]; }

  template <class Visit>
  void forEachChild(const Visit &visit) const {
    for (int32_t child = front_.firstChild; child >= 0; child = plan_.list[child].nextSibling)
      visit(child);
  }

  /// Calls `visit(child, positions, rows)`, where `positions[row]` is where a row of its border
  /// goes.
  template <class Visit>
  void forEachBorder(const Visit &visit) const {
    const int32_t *next = shifted_.data();
    forEachChild([&](int32_t child) {
      const Front &own = plan_.list[child];
      const int32_t *positions = delayed == 0 ? &plan_.positionsInParent[own.firstBorder]
                                              : std::exchange(next, next + own.border);
      int32_t first = job_.factors.list[child].candidates;
      visit(child, positions - first, Range{first, first + own.border});
    });
  }

  static int32_t firstFrom(int32_t position, const int32_t *positions, Range rows) {
    if (position == 0)
      return rows.begin;
    return static_cast<int32_t>(
        std::lower_bound(positions + rows.begin, positions + rows.end, position) - positions);
  }

  void fill(Range columns, int32_t size) const {
    // Lines of one chunk follow each other, and are cleared together.
    T *from = nullptr, *to = nullptr;
    for (int32_t column = columns.begin; column < columns.end; ++column)
      for (int side = 0; side < sides_; ++side) {
        if (T *first = columnOf(side, column) + (column & -job_.kernels.grain); first != to)
          std::fill(std::exchange(from, first), to, T{});
        to = columnOf(side, column) + size;
      }
    std::fill(from, to, T{});
    for (int32_t column = columns.begin; column < std::min(columns.end, front_.pivots); ++column)
      for (int side = 0; side < sides_; ++side) {
        T *target = columnOf(side, column);
        for (auto [source, position] : plan_.sides[side][front_.firstPivot + column])
          target[shift(position)] = job_.values[source];
      }
    forEachBorder([&](int32_t child, const int32_t *positions, Range rows) {
      T *const *given = job_.remainders[child].table();
      for (int32_t column = firstFrom(columns.begin, positions, rows);
           column < rows.end && positions[column] < columns.end; ++column)
        for (int side = 0; side < sides_; ++side)
          job_.kernels.extendAdd(given[sides_ * column + side], positions, {column, rows.end},
                                 columnOf(side, positions[column]));
    });
  }

  /// These rows and columns change their order, so an element may change its side.
  void addDelayed() const {
    int32_t next = front_.pivots;
    forEachBorder([&](int32_t child, const int32_t *positions, Range rows) {
      int32_t first = job_.factors.list[child].eliminated;
      for (int32_t column = first; column < rows.begin; ++column)
        for (int side = 0; side < sides_; ++side)
          for (int32_t row = column + side; row < rows.end; ++row) {
            T value = job_.remainders[child].table()[sides_ * column + side][row];
            int32_t i = row < rows.begin ? next + row - first : positions[row];
            if (int32_t j = next + column - first; i >= j)
              columnOf(side, j)[i] = value;
            else
              columnOf(sides_ - 1 - side, i)[j] = sides_ == 1 ? conjugateOf(value) : value;
          }
      next += rows.begin - first;
    });
  }

  const Factorization<T> &job_;
  const Fronts &plan_;
  Worker &worker_;
  const Front &front_;
  const int sides_;
  Lines<T> &lines_;
  /// The children's `positionsInParent`, with room for the delayed pivots.
  HostVector<int32_t> shifted_;
};

template <class T>
void factorFront(const Factorization<T> &job, Worker &worker, int32_t number) {
  constexpr int32_t kHarmlessDelays = 64;
  const Front &front = job.factors.plan->list[number];
  Assembly<T> assembly(job, worker, number);
  if (!job.pivoting.isLastResort && assembly.delayed > kHarmlessDelays + front.size())
    throw NoUsablePivots();
  assembly.run();
  FrontEliminator<T>(job, worker, number, assembly.delayed).run();
  if (job.factors.list[number].delayed() > 0 && (front.parent < 0 || job.pivoting.mustBeDefinite))
    throw NoUsablePivots();
  if (front.parent < 0)
    job.remainders[number].clear(worker.cache());
}

/// What the host's way and a device's have in common.
template <class T>
class Factoring {
public:
  Factoring(Stream &stream, const std::shared_ptr<const Fronts> &plan, const HostPattern &pattern,
            const T *values, const Pivoting &pivoting)
      : stream_(stream), plan_(*plan), pivoting_(pivoting),
        factors_(std::make_unique<FrontalFactors<T>>(plan, pattern, pivoting.isHermitian ? 1 : 2)),
        scaled_(pivoting.scaling ? pattern.nnz() : 0, pattern.memory()),
        values_(pivoting.scaling ? scaled_.data() : values), isDefinite_(pivoting.isHermitian) {
    const Scaling *scaling = pivoting.scaling;
    if (!scaling)
      return;
    factors_->scaling = scaling->copy();
    forEachRow(stream, pattern, [&](int32_t row) {
      for (int32_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry)
        scaled_[entry] =
            values[entry] * scaling->rows[row] * scaling->columns[pattern.columns[entry]];
    });
  }

  Factored onHost() {
    int threads = threadCount(stream_);
    int64_t chunkRoom = chooseChunkRoom(plan_, sizeof(T), factors_->sides, threads);
    for (int thread = 0; thread < threads; ++thread)
      factors_->arenas.emplace_back(plan_.memory(), chunkRoom);
    Remainders<T> remainders(plan_.list.size(), plan_.memory());
    Factorization<T> job{*factors_, values_, pivoting_, frontKernels<T>(), remainders, chunkRoom};
    try {
      plan_.climb(stream_, [&](Worker &worker, int32_t number) {
        factorFront(job, worker, number);
        noteSigns(factors_->list[number]);
      });
    } catch (NoUsablePivots) {
      return {};
    }
    return {std::move(factors_), isDefinite_};
  }

  Factored onDevice(Accelerator accelerator) {
    // It has no other pivots to choose from, so refinement must make up for more.
    constexpr double kMoreSlack = 64;
    int sides = factors_->sides;
    Arena &arena = factors_->arenas.emplace_back(plan_.memory(), 0);
    T *next = arena.take<T>(sides * plan_.valueCount), *inverses = arena.take<T>(plan_.size());
    // The copy from the device would take the faults of new pages one by one.
    constexpr int64_t kPageValues = 4096 / sizeof(T), kTaskPages = 512;
    parallelForEach(stream_, sides * plan_.valueCount / kPageValues, kTaskPages,
                    [&](int64_t page, int) { next[page * kPageValues] = T{}; });
    if (!accelerator({plan_.list,
                      plan_.positionsInParent,
                      sides,
                      {plan_.sides[0].offsets, plan_.sides[1].offsets},
                      {plan_.sides[0].entries, plan_.sides[1].entries},
                      {const_cast<T *>(values_), kDTypeOfScalar<T>},
                      factors_->pattern.nnz(),
                      kMoreSlack * pivoting_.slack,
                      pivoting_.mustBeDefinite,
                      inverses,
                      next}))
      return {};
    T **columns = arena.take<T *>(sides * int64_t{plan_.size()});
    for (int32_t number = 0; const Front &front : plan_.list) {
      noteSigns(factors_->list[number++] = {front.pivots, front.pivots, columns,
                                            inverses + front.firstPivot, nullptr});
      for (int side = 0; side < sides; ++side)
        for (int32_t pivot = 0; pivot < front.pivots; ++pivot)
          *columns++ = std::exchange(next, next + front.size() - pivot) - pivot;
    }
    return {std::move(factors_), isDefinite_};
  }

private:
  void noteSigns(const FactoredFront<T> &front) {
    if (!pivoting_.mustBeDefinite && isDefinite_ &&
        std::any_of(front.inversePivots, front.inversePivots + front.eliminated,
                    [](T inverse) { return std::real(inverse) < 0; }))
      isDefinite_ = false;
  }

  Stream &stream_;
  const Fronts &plan_;
  const Pivoting &pivoting_;
  std::unique_ptr<FrontalFactors<T>> factors_;
  Scratch<T> scaled_;
  const T *values_;
  std::atomic<bool> isDefinite_;
};

} // namespace

Factored factorFronts(Stream &stream, const std::shared_ptr<const Fronts> &plan,
                      const HostPattern &pattern, Array values, const Pivoting &pivoting) {
  return withScalar(values.dtype, [&]<class T>() {
    return Factoring<T>(stream, plan, pattern, values.as<T>(), pivoting).onHost();
  });
}

bool isWorthAccelerating(const Fronts &plan) {
  constexpr double kLeastWorkPerValue = 800;
  return plan.work >=
         std::max(kLeastWorkForDevice, kLeastWorkPerValue * static_cast<double>(plan.valueCount));
}

Factored factorOnDevice(Stream &stream, const std::shared_ptr<const Fronts> &plan,
                        const HostPattern &pattern, Array values, const Pivoting &pivoting,
                        Accelerator accelerator) {
  return withScalar(values.dtype, [&]<class T>() {
    return Factoring<T>(stream, plan, pattern, values.as<T>(), pivoting).onDevice(accelerator);
  });
}

} // namespace sparse_mlir::kernels::cpu
