// A = L D U, panel by panel: each first takes the updates of the earlier panels that reach it, as
// dense products. Side 0 holds `D U`, with `D` on its diagonal, and side 1 holds `(L D)^T`. For a
// Hermitian matrix side 1 would be the conjugate of side 0, and is left out.
#include "../BlockProduct.h"
#include "Panels.h"
#include "Refinement.h"
#include "Scalars.h"

#include <algorithm>

namespace sparse_mlir::kernels::cpu {
namespace {

template <class T>
class PanelFactors final : public Factors {
public:
  PanelFactors(const Panels &panels, bool isHermitian, HostAllocate allocate)
      : panels(panels), sides(isHermitian ? 1 : 2), inversePivots(panels.order.size()),
        memory_(allocate(sides * panels.valueCount * static_cast<int64_t>(sizeof(T)))) {}

  T *values() const { return static_cast<T *>(memory_.get()); }
  T *rowOf(int side, const Panel &panel, int64_t row) const {
    return values() + side * panels.valueCount + panel.firstValue + row * panel.length;
  }
  /// What would be at `position` of that row on the side opposite `side`.
  T opposite(int side, const Panel &panel, int64_t row, int64_t position) const {
    return sides == 2 ? rowOf(1 - side, panel, row)[position]
                      : Eigen::numext::conj(rowOf(0, panel, row)[position]);
  }

  void solve(void *vectors, int64_t count, bool adjoint) const override {
    auto size = std::ssize(panels.order);
    // A^H x = b is A^T conj(x) = conj(b), and the transpose has the sides swapped.
    int upper = adjoint && sides == 2 ? 1 : 0;
    auto oriented = [&](T value) { return upper == 1 ? Eigen::numext::conj(value) : value; };
    std::vector<T> ordered(std::min(count, kVectorsTogether) * size), gathered(size);
    for (int64_t first = 0; first < count; first += kVectorsTogether) {
      T *given = static_cast<T *>(vectors) + first * size;
      int64_t elements = std::min(count - first, kVectorsTogether) * size;
      for (int64_t start = 0; start < elements; start += size)
        for (int64_t pivot = 0; pivot < size; ++pivot)
          ordered[start + pivot] = oriented(given[start + panels.order[pivot]]);
      for (const Panel &panel : panels.list)
        for (int64_t start = 0; start < elements; start += size)
          substituteForward(panel, sides - 1 - upper, &ordered[start], gathered.data());
      for (auto panel = panels.list.rbegin(); panel != panels.list.rend(); ++panel)
        for (int64_t start = 0; start < elements; start += size)
          substituteBackward(*panel, upper, &ordered[start], gathered.data());
      for (int64_t start = 0; start < elements; start += size)
        for (int64_t pivot = 0; pivot < size; ++pivot)
          given[start + panels.order[pivot]] = oriented(ordered[start + pivot]);
    }
  }

  const Panels &panels;
  const int sides;
  std::vector<T> inversePivots;

private:
  /// They share each panel while it is in the cache.
  static constexpr int64_t kVectorsTogether = 16;

  void substituteForward(const Panel &panel, int side, T *x, T *gathered) const {
    const int32_t *columns = panels.columnsOf(panel);
    for (int32_t position = 0; position < panel.length; ++position)
      gathered[position] = x[columns[position]];
    for (int32_t row = 0; row < panel.rows; ++row) {
      T solved = gathered[row] *= inversePivots[panel.firstRow + row];
      auto rest = vectorAt(gathered + row + 1, panel.length - row - 1);
      auto factors = vectorAt(rowOf(side, panel, row) + row + 1, rest.size());
      if (sides == 1)
        rest -= solved * factors.conjugate();
      else
        rest -= solved * factors;
    }
    for (int32_t position = 0; position < panel.length; ++position)
      x[columns[position]] = gathered[position];
  }

  void substituteBackward(const Panel &panel, int side, T *x, T *gathered) const {
    const int32_t *columns = panels.columnsOf(panel);
    for (int32_t position = 0; position < panel.length; ++position)
      gathered[position] = x[columns[position]];
    for (int32_t row = panel.rows - 1; row >= 0; --row) {
      auto rest = vectorAt(gathered + row + 1, panel.length - row - 1);
      T known = vectorAt(rowOf(side, panel, row) + row + 1, rest.size()).cwiseProduct(rest).sum();
      x[panel.firstRow + row] = gathered[row] -= known * inversePivots[panel.firstRow + row];
    }
  }

  std::shared_ptr<void> memory_;
};

template <class T>
class Eliminator {
public:
  Eliminator(PanelFactors<T> &factors, bool mustBeDefinite)
      : factors_(factors), panels_(factors.panels), negligible_(panels_.order.size()),
        positions_(panels_.order.size()), mustBeDefinite_(mustBeDefinite),
        isDefinite_(factors.sides == 1) {}

  void load(const HostPattern &pattern, const HostValues &values) {
    int64_t count = factors_.sides * panels_.valueCount;
    std::fill_n(factors_.values(), count, T{});
    for (int32_t row = 0; row < pattern.size(); ++row)
      for (int32_t entry = pattern.offsets[row]; entry < pattern.offsets[row + 1]; ++entry) {
        T value = values.array.as<T>()[entry];
        if (panels_.slots[entry] < count)
          factors_.values()[panels_.slots[entry]] = value;
        // In a definite matrix nothing larger than the diagonal can cancel in a pivot.
        if (!mustBeDefinite_ || pattern.columns[entry] == row)
          negligible_[row] = std::max(negligible_[row], values.negligible * magnitudeOf(value));
      }
  }

  /// Whether all pivots were usable.
  bool run() {
    // A finished panel waits in the list of the next one that it updates, from its `cursor` on.
    size_t count = panels_.list.size();
    std::vector<int32_t> firstWaiting(count, -1), nextWaiting(count), cursors(count);
    auto wait = [&](int32_t number, int32_t cursor) {
      const Panel &panel = panels_.list[number];
      cursors[number] = cursor;
      if (cursor < panel.length)
        nextWaiting[number] = std::exchange(
            firstWaiting[panels_.panelOfRow[panels_.columnsOf(panel)[cursor]]], number);
    };
    for (int32_t number = 0; number < std::ssize(panels_.list); ++number) {
      const Panel &target = panels_.list[number];
      for (int32_t position = 0; position < target.length; ++position)
        positions_[panels_.columnsOf(target)[position]] = position;
      for (int32_t waiting = firstWaiting[number]; waiting >= 0;) {
        const Panel &source = panels_.list[waiting];
        const int32_t *columns = panels_.columnsOf(source);
        int32_t end = cursors[waiting];
        while (end < source.length && columns[end] < target.firstRow + target.rows)
          ++end;
        update(source, source.rows, cursors[waiting], end, target);
        wait(std::exchange(waiting, nextWaiting[waiting]), end);
      }
      if (!eliminate(target))
        return false;
      wait(number, target.rows);
    }
    return true;
  }

  /// It is if the matrix is positive definite, or no pivot is much smaller than what lies below it.
  bool wasStable() const {
    constexpr double kSafeMultiplier = 10;
    return isDefinite_ || largestMultiplier_ <= kSafeMultiplier;
  }

private:
  /// Applies the first `depth` rows of `source` to those rows of `target` that are its columns at
  /// the positions `[begin, end)`.
  void update(const Panel &source, int32_t depth, int32_t begin, int32_t end, const Panel &target) {
    const int32_t *columns = panels_.columnsOf(source);
    for (int side = 0; side < factors_.sides; ++side) {
      for (int32_t row = 0; row < depth; ++row)
        for (int32_t position = begin; position < end; ++position)
          weights_[(position - begin) * depth + row] =
              -factors_.opposite(side, source, row, position) *
              factors_.inversePivots[source.firstRow + row];
      for (int32_t first = begin; first < source.length; first += kBlockSide)
        addProduct({end - begin,
                    std::min<int64_t>(source.length - first, kBlockSide),
                    depth,
                    {weights_.get(), depth, 1},
                    {factors_.rowOf(side, source, 0) + first, source.length, 1},
                    products_.get(),
                    kBlockSide,
                    false,
                    scratch_.get()},
                   columns + begin, columns + first, factors_.rowOf(side, target, 0),
                   target.length);
    }
  }

  /// Adds the product at `rows` and `columns` of a panel's `block`.
  void addProduct(BlockProduct product, const int32_t *rows, const int32_t *columns, T *block,
                  int64_t stride) {
    constexpr int64_t kLeastKernelWork = 256;
    auto areAdjacent = [&](const int32_t *indices, int64_t count) {
      return positions_[indices[count - 1]] - positions_[indices[0]] == count - 1;
    };
    if (product.rows * product.columns * product.depth < kLeastKernelWork) {
      multiplySmall(product);
    } else if (areAdjacent(rows, product.rows) && areAdjacent(columns, product.columns)) {
      product.result = block + positions_[rows[0]] * stride + positions_[columns[0]];
      product.resultStride = stride;
      product.accumulates = true;
      return kernel_.multiply(product);
    } else {
      kernel_.multiply(product);
    }
    for (int64_t row = 0; row < product.rows; ++row) {
      T *to = block + positions_[rows[row]] * stride;
      for (int64_t column = 0; column < product.columns; ++column)
        to[positions_[columns[column]]] += products_[row * kBlockSide + column];
    }
  }

  void multiplySmall(const BlockProduct &product) {
    const T *rhs = static_cast<const T *>(product.rhs.data);
    for (int64_t row = 0; row < product.rows; ++row)
      for (int64_t column = 0; column < product.columns; ++column) {
        T sum{};
        for (int64_t k = 0; k < product.depth; ++k)
          sum += weights_[row * product.depth + k] * rhs[k * product.rhs.rowStride + column];
        products_[row * kBlockSide + column] = sum;
      }
  }

  bool eliminate(const Panel &panel) {
    constexpr int32_t kStripRows = 12;
    for (int32_t begin = 0; begin < panel.rows; begin += kStripRows) {
      int32_t end = std::min(begin + kStripRows, panel.rows);
      if (begin > 0)
        update(panel, begin, begin, end, panel);
      for (int32_t pivot = begin; pivot < end; ++pivot) {
        if (!acceptPivot(panel, pivot))
          return false;
        for (int side = 0; side < factors_.sides; ++side)
          for (int32_t row = pivot + 1; row < end; ++row)
            vectorAt(factors_.rowOf(side, panel, row) + row, panel.length - row) -=
                factors_.opposite(side, panel, pivot, row) *
                factors_.inversePivots[panel.firstRow + pivot] *
                vectorAt(factors_.rowOf(side, panel, pivot) + row, panel.length - row);
      }
    }
    return true;
  }

  bool acceptPivot(const Panel &panel, int32_t row) {
    constexpr double kHopelessMultiplier = 1e8;
    T pivot = factors_.rowOf(0, panel, row)[row];
    if (factors_.sides == 1)
      pivot = std::real(pivot);
    factors_.inversePivots[panel.firstRow + row] = 1.0 / pivot;
    isDefinite_ &= std::real(pivot) > 0;
    if (!(magnitudeOf(pivot) > negligible_[panels_.order[panel.firstRow + row]]))
      return false;
    if (mustBeDefinite_)
      return isDefinite_;
    const T *below = factors_.rowOf(factors_.sides - 1, panel, row);
    double largest = 0;
    for (int32_t position = row + 1; position < panel.length; ++position)
      largest = std::max(largest, magnitudeOf(below[position]));
    largestMultiplier_ = std::max(largestMultiplier_, largest / magnitudeOf(pivot));
    return isDefinite_ || largestMultiplier_ < kHopelessMultiplier;
  }

  struct AlignedDelete {
    static constexpr std::align_val_t kAlignment{Backend::kAlignment};
    void operator()(T *data) const { operator delete(data, kAlignment); }
  };
  using Buffer = std::unique_ptr<T[], AlignedDelete>;
  static Buffer buffer(int64_t count) {
    return Buffer(static_cast<T *>(operator new(count * sizeof(T), AlignedDelete::kAlignment)));
  }

  PanelFactors<T> &factors_;
  const Panels &panels_;
  const BlockKernel kernel_ = blockKernel(std::is_same_v<T, double> ? DType::F64 : DType::C64);
  /// For each unknown, the magnitude up to which its pivot counts as 0.
  std::vector<double> negligible_;
  /// Of each column in the panel being worked on.
  std::vector<int32_t> positions_;
  const bool mustBeDefinite_;
  /// Both go by the pivots so far.
  bool isDefinite_;
  double largestMultiplier_ = 0;
  Buffer weights_ = buffer(Panels::kMostRows * Panels::kMostRows);
  Buffer products_ = buffer(Panels::kMostRows * kBlockSide);
  Buffer scratch_ = buffer(panelElements(Panels::kMostRows, kBlockSide));
};

} // namespace

std::unique_ptr<Factors> factorInPanels(const Panels &panels, const HostPattern &pattern,
                                        const HostValues &values, bool mustBeDefinite,
                                        HostAllocate allocate) {
  return withScalar(values.array.dtype, [&]<class T>() -> std::unique_ptr<Factors> {
    auto factors = std::make_unique<PanelFactors<T>>(panels, values.isHermitian(), allocate);
    Eliminator<T> eliminator(*factors, mustBeDefinite);
    eliminator.load(pattern, values);
    if (!eliminator.run())
      return nullptr;
    if (eliminator.wasStable())
      return factors;
    return withRefinement(std::move(factors), pattern, values.array);
  });
}

} // namespace sparse_mlir::kernels::cpu
