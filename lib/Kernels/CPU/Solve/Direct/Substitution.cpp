// Solves with the factors. On the way up each front passes its share of the right side to its
// parent, as it did with the matrix, so no two threads add to one element.
#include "FrontalFactors.h"
#include "Kernels/CPU/Core/Parallel.h"
#include "Scalars.h"

namespace sparse_mlir::kernels::cpu {
namespace {

/// This many right sides are solved together, to share each front while it is in the cache.
constexpr int64_t kVectorsTogether = 8;

/// `A^H x = b` is `A^T conj(x) = conj(b)`, and the transpose has the sides swapped.
template <class T>
class Substitution {
public:
  Substitution(const FrontalFactors<T> &factors, int64_t count, bool adjoint)
      : factors_(factors), plan_(*factors.plan), count_(count), size_(plan_.size()),
        isHermitian_(factors.sides == 1), lower_(adjoint && !isHermitian_ ? 1 : 0),
        given_(count * size_, plan_.memory()), found_(count * size_, plan_.memory()),
        passed_(count * std::ssize(plan_.borders), plan_.memory()) {}

  void run(Stream &stream, T *vectors) {
    forEachStep(stream, lower_, [&](int64_t at, int64_t place, double scale) {
      given_[at] = (lower_ == 1 ? conjugateOf(vectors[place]) : vectors[place]) * scale;
    });
    plan_.climb(stream, [&](Worker &worker, int32_t number) { forward(worker, number); });
    plan_.descend(stream, [&](Worker &worker, int32_t number) { backward(worker, number); });
    forEachStep(stream, 1 - lower_, [&](int64_t at, int64_t place, double scale) {
      vectors[place] = (lower_ == 1 || isHermitian_ ? conjugateOf(found_[at]) : found_[at]) * scale;
    });
  }

private:
  /// A large front is solved in blocks of pivots, and threads share the rows below each.
  static constexpr int32_t kBlockPivots = 64, kLargeSize = 512;

  /// Calls `visit(index by step, index in the matrix, scale)` for the rows (side 0) or the columns.
  template <class Visit>
  void forEachStep(Stream &stream, int side, const Visit &visit) const {
    const HostVector<int32_t> &places = side == 0 ? plan_.rows : plan_.columns;
    const std::optional<Scaling> &scaling = factors_.scaling;
    const double *scales =
        !scaling ? nullptr : (side == 0 ? scaling->rows : scaling->columns).data();
    parallelFor(stream, size_, kTaskWork / 2, [&](int64_t begin, int64_t end) {
      for (int64_t start = 0; start < count_ * size_; start += size_)
        for (int64_t step = begin; step < end; ++step)
          visit(start + step, start + places[step], scales ? scales[places[step]] : 1);
    });
  }

  T *passedBy(const Front &front, int64_t vector) const {
    return &passed_[count_ * front.firstBorder + vector * front.border];
  }

  /// A small front's columns are too short for the processor to see what comes next.
  void prefetch(int32_t number, int side) const {
    constexpr int64_t kMostBytes = 8192;
    if (number < 0 || number >= std::ssize(plan_.list))
      return;
    const FactoredFront<T> &own = factors_.list[number];
    int64_t values = int64_t{own.candidates} * (own.candidates / 2 + plan_.list[number].border + 2);
    int64_t bytes = values * static_cast<int64_t>(sizeof(T));
    const auto *first = reinterpret_cast<const std::byte *>(own.columns) + side * bytes;
    for (int64_t at = 0; at < std::min(bytes, kMostBytes); at += Backend::kAlignment)
      __builtin_prefetch(first + at);
  }

  void forward(Worker &worker, int32_t number) const {
    prefetch(number + 1, lower_);
    const Front &front = plan_.list[number];
    const FactoredFront<T> &own = factors_.list[number];
    int32_t size = own.candidates + front.border, shift = own.candidates - front.pivots;
    Scratch<T> work(count_ * size, worker.cache());
    for (int64_t vector = 0; vector < count_; ++vector) {
      T *x = &work[vector * size], *given = &given_[vector * size_];
      // The children's shares are summed at the planned positions, moved up by the delayed pivots.
      std::copy_n(given + front.firstPivot, front.pivots, x + shift);
      std::fill(x + own.candidates, x + size, T{});
      for (int32_t child = front.firstChild; child >= 0; child = plan_.list[child].nextSibling) {
        const Front &below = plan_.list[child];
        kernels_.extendAdd(passedBy(below, vector), &plan_.positionsInParent[below.firstBorder],
                           {0, below.border}, x + shift);
      }
      if (!own.steps)
        continue;
      std::copy_n(x + shift, front.pivots, given + front.firstPivot);
      for (int32_t position = 0; position < own.candidates; ++position)
        x[position] = given[own.stepAt(front, lower_, position)];
    }
    const T *const *columns = own.columns + lower_ * own.candidates;
    auto apply = [&](Range pivots, Range rows) {
      for (int64_t vector = 0; vector < count_; ++vector)
        kernels_.forward(columns, pivots, rows, &work[vector * size]);
    };
    if (size < kLargeSize)
      apply({0, own.eliminated}, {0, size});
    else
      for (int32_t begin = 0; begin < own.eliminated; begin += kBlockPivots) {
        constexpr int32_t kTaskRows = 256;
        Range pivots{begin, std::min(begin + kBlockPivots, own.eliminated)};
        apply(pivots, pivots);
        worker.forEach(ceilDiv(size - pivots.end, kTaskRows), [&](int64_t task) {
          auto first = static_cast<int32_t>(pivots.end + task * kTaskRows);
          apply(pivots, {first, std::min(first + kTaskRows, size)});
        });
      }
    for (int64_t vector = 0; vector < count_; ++vector) {
      const T *x = &work[vector * size];
      for (int32_t position = 0; position < own.candidates; ++position)
        given_[vector * size_ + own.stepAt(front, lower_, position)] = x[position];
      std::copy_n(x + own.candidates, front.border, passedBy(front, vector));
    }
  }

  /// With `U = L^H` it solves `L^T conj(x) = conj(y)`.
  void backward(Worker &worker, int32_t number) const {
    prefetch(number - 1, isHermitian_ ? 0 : 1 - lower_);
    const Front &front = plan_.list[number];
    const FactoredFront<T> &own = factors_.list[number];
    int32_t size = own.candidates + front.border, upper = 1 - lower_;
    Scratch<T> work(count_ * size, worker.cache());
    for (int64_t vector = 0; vector < count_; ++vector) {
      T *x = &work[vector * size];
      const T *given = &given_[vector * size_], *found = &found_[vector * size_];
      for (int32_t position = 0; position < own.eliminated; ++position) {
        T value = given[own.stepAt(front, lower_, position)] * own.inversePivots[position];
        *x++ = isHermitian_ ? conjugateOf(value) : value;
      }
      for (int32_t position = own.eliminated; position < own.candidates; ++position)
        *x++ = found[own.stepAt(front, upper, position)];
      for (int32_t step : plan_.borderOf(front))
        *x++ = found[step];
    }
    const T *const *columns = own.columns + (isHermitian_ ? 0 : upper * own.candidates);
    auto apply = [&](Range pivots, Range rows) {
      for (int64_t vector = 0; vector < count_; ++vector)
        kernels_.backward(columns, pivots, rows, &work[vector * size]);
    };
    if (size < kLargeSize)
      apply({0, own.eliminated}, {0, size});
    else
      for (int32_t end = own.eliminated; end > 0; end -= kBlockPivots) {
        constexpr int32_t kTaskValues = 1 << 14, kFewestPivots = 4;
        Range pivots{std::max(end - kBlockPivots, 0), end};
        auto width =
            static_cast<int32_t>(roundUp(ceilDiv(kTaskValues, size - end + 1), kFewestPivots));
        worker.forEach(ceilDiv(end - pivots.begin, width), [&](int64_t task) {
          auto first = static_cast<int32_t>(pivots.begin + task * width);
          apply({first, std::min(first + width, end)}, {end, size});
        });
        apply(pivots, pivots);
      }
    for (int64_t vector = 0; vector < count_; ++vector)
      for (int32_t position = 0; position < own.eliminated; ++position)
        found_[vector * size_ + own.stepAt(front, upper, position)] =
            work[vector * size + position];
  }

  const FrontalFactors<T> &factors_;
  const Fronts &plan_;
  const FrontKernels<T> &kernels_ = frontKernels<T>();
  const int64_t count_, size_;
  const bool isHermitian_;
  /// The side that is solved with first.
  const int lower_;
  /// By the steps of the equations, and of the unknowns.
  Scratch<T> given_, found_;
  /// What each front passes to its parent.
  Scratch<T> passed_;
};

} // namespace

template <class T>
void FrontalFactors<T>::solve(Stream &stream, void *vectors, int64_t count, bool adjoint) const {
  for (int64_t first = 0; first < count; first += kVectorsTogether)
    Substitution<T>(*this, std::min(count - first, kVectorsTogether), adjoint)
        .run(stream, static_cast<T *>(vectors) + first * plan->size());
}

template void FrontalFactors<double>::solve(Stream &, void *, int64_t, bool) const;
template void FrontalFactors<std::complex<double>>::solve(Stream &, void *, int64_t, bool) const;

} // namespace sparse_mlir::kernels::cpu
