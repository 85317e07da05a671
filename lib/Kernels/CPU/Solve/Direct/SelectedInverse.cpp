// Takahashi's equations give the inverse at the pattern of the factors, from the root down, in
// about twice the work of factoring. A front holds its part of `Y`, the inverse's transpose. With
// `J` a block of pivots and `T` all that follow:
//
//   Y(J,T) = -L' Y(T,T)                       L' = (L(T,J) L(J,J)^-1)^T
//   Y(T,J) = -Y(T,T) U'                       U' = (U(J,J)^-1 U(J,T))^T
//   Y(J,J) = (L D U)(J,J)^-T - L' Y(T,J)
#include "FrontalFactors.h"
#include "Kernels/CPU/Matmul/BlockProduct.h"
#include "Scalars.h"

#include <numeric>

namespace sparse_mlir::kernels::cpu {
namespace {

constexpr int32_t kBlockPivots = 48, kStripe = 96, kDepth = 192;

/// Row-major.
template <class T>
struct Block {
  T &operator()(int64_t row, int64_t column) const { return data[row * stride + column]; }
  Block from(int64_t row, int64_t column) const { return {&(*this)(row, column), stride}; }

  T *data;
  int64_t stride;
};

/// Extends `Y` from a front's border and delayed pivots to all of it.
template <class T>
class FrontInverter {
public:
  FrontInverter(Worker &worker, const FactoredFront<T> &front, int sides, int32_t size, T *y)
      : worker_(worker), front_(front), isHermitian_(sides == 1), size_(size), y_{y, size},
        width_(std::min(kBlockPivots, front.eliminated)),
        scratchRoom_(roundUp(panelElements(std::min(kDepth, size), std::min(kStripe, size)),
                             Backend::kAlignment)),
        memory_(ceilDiv(size, kStripe) * scratchRoom_ + 4 * int64_t{width_} * (size + width_),
                worker.cache()) {
    T *next = memory_.data() + ceilDiv(size, kStripe) * scratchRoom_;
    auto take = [&](int64_t rows, int64_t columns) {
      return Block<T>{std::exchange(next, next + rows * columns), columns};
    };
    for (Block<T> *wide : {&givenLower_, &lower_})
      *wide = take(width_, size);
    for (Block<T> *tall : {&givenUpper_, &upper_})
      *tall = take(size, width_);
    for (Block<T> *square : {&inverses_[0], &inverses_[1], &scaled_, &upperInverse_})
      *square = take(width_, width_);
  }

  void run() {
    for (int32_t end = front_.eliminated; end > 0; end -= width_)
      invertBlock(std::max(end - width_, 0), end);
  }

private:
  T factorAt(int side, int32_t pivot, int32_t position) const {
    if (isHermitian_ && side == 1)
      return conjugateOf(front_.columns[pivot][position]);
    return front_.columns[side * front_.candidates + pivot][position];
  }

  void multiply(Block<T> lhs, Block<T> rhs, Block<T> result, int32_t rows, int32_t depth,
                int32_t columns, int64_t stripe, bool accumulates = false) const {
    for (int32_t k = 0; k < depth; k += kDepth)
      kernel_.multiply({rows,
                        columns,
                        std::min(kDepth, depth - k),
                        {&lhs(0, k), lhs.stride, 1},
                        {&rhs(k, 0), rhs.stride, 1},
                        result.data,
                        result.stride,
                        accumulates || k > 0,
                        &memory_[stripe * scratchRoom_]});
  }

  /// Minus the inverse of the block's unit triangle, as an upper one.
  void invertTriangle(int side, int32_t begin, int32_t count) const {
    Block<T> inverse = inverses_[side];
    for (int32_t row = count - 1; row >= 0; --row) {
      std::fill_n(&inverse(row, 0), count, T{});
      inverse(row, row) = -1;
      for (int32_t later = row + 1; later < count; ++later) {
        T factor = factorAt(side, begin + row, begin + later);
        for (int32_t column = later; column < count; ++column)
          inverse(row, column) -= factor * inverse(later, column);
      }
    }
  }

  void invertBlock(int32_t begin, int32_t end) const {
    int32_t count = end - begin, rest = size_ - end;
    for (int side : {0, 1})
      invertTriangle(side, begin, count);
    for (int32_t row = 0; row < count; ++row)
      for (int32_t column = 0; column < count; ++column) {
        scaled_(row, column) = inverses_[0](row, column) * front_.inversePivots[begin + column];
        upperInverse_(row, column) = inverses_[1](column, row);
      }
    auto forEachStripe = [&](const auto &body) {
      worker_.forEach(ceilDiv(rest, kStripe), [&](int64_t stripe) {
        auto first = static_cast<int32_t>(end + stripe * kStripe);
        body(stripe, first, std::min(kStripe, size_ - first));
      });
    };
    forEachStripe([&](int64_t stripe, int32_t first, int32_t length) {
      for (int32_t pivot = 0; pivot < count; ++pivot)
        for (int32_t position = first; position < first + length; ++position) {
          givenLower_(pivot, position) = factorAt(0, begin + pivot, position);
          givenUpper_(position, pivot) = factorAt(1, begin + pivot, position);
        }
      multiply(inverses_[0], givenLower_.from(0, first), lower_.from(0, first), count, count,
               length, stripe);
      multiply(givenUpper_.from(first, 0), upperInverse_, upper_.from(first, 0), length, count,
               count, stripe);
    });
    forEachStripe([&](int64_t stripe, int32_t first, int32_t length) {
      multiply(y_.from(first, end), upper_.from(end, 0), y_.from(first, begin), length, rest, count,
               stripe);
      if (!isHermitian_)
        return multiply(lower_.from(0, end), y_.from(end, first), y_.from(begin, first), count,
                        rest, length, stripe);
      for (int32_t pivot = begin; pivot < end; ++pivot)
        for (int32_t position = first; position < first + length; ++position)
          y_(pivot, position) = conjugateOf(y_(position, pivot));
    });
    multiply(scaled_, upperInverse_, y_.from(begin, begin), count, count, count, 0);
    multiply(lower_.from(0, end), y_.from(end, begin), y_.from(begin, begin), count, rest, count, 0,
             true);
    // Earlier blocks would magnify what rounding leaves of a difference between the two triangles.
    for (int32_t row = begin; row < end && isHermitian_; ++row)
      for (int32_t column = begin; column <= row; ++column) {
        T mean = (y_(row, column) + conjugateOf(y_(column, row))) * 0.5;
        y_(column, row) = conjugateOf(y_(row, column) = mean);
      }
  }

  Worker &worker_;
  const FactoredFront<T> &front_;
  const BlockKernel kernel_ = blockKernel(kDTypeOfScalar<T>);
  const bool isHermitian_;
  const int32_t size_;
  const Block<T> y_;
  const int32_t width_;
  /// What the kernel needs for one stripe.
  const int64_t scratchRoom_;
  Scratch<T> memory_;
  /// `L(T,J)^T` and `-L'`; `U(J,T)^T` and `-U'`.
  Block<T> givenLower_, lower_, givenUpper_, upper_;
  /// `-L(J,J)^-T` and `-U(J,J)^-1`; the first times `D^-1`; the second transposed.
  Block<T> inverses_[2], scaled_, upperInverse_;
};

template <class T>
class SelectedInverse {
public:
  SelectedInverse(const FrontalFactors<T> &factors, T *result)
      : factors_(factors), plan_(*factors.plan), result_(result), steps_(inverseOf(plan_.columns)),
        blocks_(plan_.list.size(), plan_.memory()) {}
  SelectedInverse(const SelectedInverse &) = delete;

  ~SelectedInverse() {
    BlockCache cache(plan_.memory());
    for (int32_t number = 0; number < std::ssize(blocks_); ++number)
      close(number, &cache);
  }

  void visit(Worker &worker, int32_t number) {
    const Front &front = plan_.list[number];
    const FactoredFront<T> &own = factors_.list[number];
    Block<T> y = open(number, worker.cache());
    FrontInverter<T>(worker, own, factors_.sides, sizeOf(number), y.data).run();
    // Where pivoting has taken each planned position's row, and its column.
    HostVector<int32_t> moved(2 * front.size(), worker.cache());
    const int32_t *positions[2] = {moved.data(), moved.data() + front.size()};
    for (int side : {0, 1}) {
      int32_t *to = &moved[side * front.size()];
      for (int32_t position = 0; position < own.candidates; ++position)
        if (int32_t planned = own.stepAt(front, side, position) - front.firstPivot; planned >= 0)
          to[planned] = position;
      std::iota(to + front.pivots, to + front.size(), own.candidates);
    }
    writeEntries(front, y, positions);
    for (int32_t child = front.firstChild; child >= 0; child = plan_.list[child].nextSibling)
      passDown(worker, child, y, positions);
    close(number, worker.cache());
  }

private:
  int32_t sizeOf(int32_t number) const {
    return factors_.list[number].candidates + plan_.list[number].border;
  }
  size_t bytesOf(int32_t number) const { return sizeof(T) * sizeOf(number) * sizeOf(number); }

  Block<T> open(int32_t number, HostMemory *memory) {
    if (!blocks_[number])
      blocks_[number] = static_cast<T *>(memory->allocate(bytesOf(number)));
    return {blocks_[number], sizeOf(number)};
  }

  void close(int32_t number, HostMemory *memory) {
    if (T *block = std::exchange(blocks_[number], nullptr))
      memory->deallocate(block, bytesOf(number));
  }

  void writeEntries(const Front &front, Block<T> y, const int32_t *const *positions) const {
    const HostPattern &pattern = factors_.pattern;
    Vertices border = plan_.borderOf(front);
    auto stepAt = [&](int32_t planned) {
      return planned < front.pivots ? front.firstPivot + planned : border[planned - front.pivots];
    };
    auto write = [&](int32_t entry, int32_t row, int32_t column) {
      T value = conjugateOf(y(positions[0][row], positions[1][column]));
      if (const std::optional<Scaling> &scaling = factors_.scaling)
        value = value * scaling->rows[plan_.rows[stepAt(row)]] *
                scaling->columns[pattern.columns[entry]];
      result_[entry] = value;
    };
    for (int32_t pivot = 0, step = front.firstPivot; pivot < front.pivots; ++pivot, ++step) {
      for (auto [entry, position] : plan_.sides[0][step])
        write(entry, position, pivot);
      // A plan for Hermitian matrices does not list the upper entries.
      int32_t row = plan_.rows[step];
      for (int32_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
        int32_t later = steps_[pattern.columns[entry]], planned = later - front.firstPivot;
        if (planned >= front.pivots)
          planned = front.pivots + (std::ranges::lower_bound(border, later) - border.begin());
        if (later > step)
          write(entry, pivot, planned);
      }
    }
  }

  void passDown(Worker &worker, int32_t number, Block<T> y, const int32_t *const *positions) {
    const Front &child = plan_.list[number], &parent = plan_.list[child.parent];
    const FactoredFront<T> &own = factors_.list[number], &above = factors_.list[child.parent];
    int32_t count = own.delayed() + child.border;
    HostVector<int32_t> sources(worker.cache());
    sources.reserve(2 * count);
    for (int side : {0, 1}) {
      for (int32_t delayed = own.eliminated; delayed < own.candidates; ++delayed) {
        int32_t position = 0;
        while (above.stepAt(parent, side, position) != own.stepAt(child, side, delayed))
          ++position;
        sources.push_back(position);
      }
      for (int32_t planned : std::span(&plan_.positionsInParent[child.firstBorder], child.border))
        sources.push_back(positions[side][planned]);
    }
    Block<T> to = open(number, worker.cache()).from(own.eliminated, own.eliminated);
    worker.forEach(ceilDiv(count, kStripe), [&](int64_t stripe) {
      for (int64_t row = stripe * kStripe; row < std::min<int64_t>((stripe + 1) * kStripe, count);
           ++row)
        for (int32_t column = 0; column < count; ++column)
          to(row, column) = y(sources[row], sources[count + column]);
    });
  }

  const FrontalFactors<T> &factors_;
  const Fronts &plan_;
  T *result_;
  HostVector<int32_t> steps_;
  /// Each front's `Y`, from when its parent is done until it is.
  HostVector<T *> blocks_;
};

} // namespace

template <class T>
void FrontalFactors<T>::invertAtPattern(Stream &stream, void *result) const {
  SelectedInverse<T> inverse(*this, static_cast<T *>(result));
  plan->descend(stream, [&](Worker &worker, int32_t number) { inverse.visit(worker, number); });
}

template void FrontalFactors<double>::invertAtPattern(Stream &, void *) const;
template void FrontalFactors<std::complex<double>>::invertAtPattern(Stream &, void *) const;

} // namespace sparse_mlir::kernels::cpu
