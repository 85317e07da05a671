// A left-looking supernodal `A = L D U`: each panel first takes the updates of the earlier panels
// that reach it, as dense products. *Side* 0 holds `D U`, with `D` on its diagonal, and side 1
// holds `(L D)^T`. For a Hermitian matrix side 1 would be the conjugate of side 0, and is left out.
#include "Arena.h"
#include "Kernels/CPU/Core/ScatterLoop.h"
#include "Kernels/CPU/Matmul/BlockProduct.h"
#include "Panels.h"
#include "Scalars.h"

#include <algorithm>

namespace sparse_mlir::kernels::cpu {
namespace {

/// Most panels are so small that dense kernels cost more than they save. Loops take this many of
/// their rows at once, and so index each column once for all.
constexpr int32_t kFusedRows = 4;

/// Calls `body<count>()`, for a count from 1 to `kFusedRows`.
template <class Body>
[[gnu::always_inline]] inline void withRowCount(int32_t count, const Body &body) {
  switch (count) {
  case 1:
    return body.template operator()<1>();
  case 2:
    return body.template operator()<2>();
  case 3:
    return body.template operator()<3>();
  default:
    return body.template operator()<kFusedRows>();
  }
}

template <class T>
class PanelFactors final : public Factors {
public:
  PanelFactors(const Panels &panels, bool isHermitian, HostMemory *memory)
      : panels(panels), memory(memory), sides(isHermitian ? 1 : 2),
        inversePivots(panels.order.size(), memory),
        arena_(memory, sides * panels.valueCount * sizeof(T)),
        values_(arena_.take<T>(sides * panels.valueCount, Backend::kAlignment)) {}

  T *values() const { return values_; }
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
    HostVector<T> ordered(std::min(count, kVectorsTogether) * size, memory);
    for (int64_t first = 0; first < count; first += kVectorsTogether) {
      T *given = static_cast<T *>(vectors) + first * size;
      int64_t elements = std::min(count - first, kVectorsTogether) * size;
      for (int64_t start = 0; start < elements; start += size)
        for (int64_t pivot = 0; pivot < size; ++pivot)
          ordered[start + pivot] = oriented(given[start + panels.order[pivot]]);
      for (const Panel &panel : panels.list)
        for (int64_t start = 0; start < elements; start += size)
          for (int32_t row = 0; row < panel.rows; row += kFusedRows)
            withRowCount(panel.rows - row, [&]<int Rows>() {
              substituteForward<Rows>(panel, row, sides - 1 - upper, &ordered[start]);
            });
      for (auto panel = panels.list.rbegin(); panel != panels.list.rend(); ++panel)
        for (int64_t start = 0; start < elements; start += size)
          for (int32_t end = panel->rows; end > 0; end -= kFusedRows)
            withRowCount(end, [&]<int Rows>() {
              substituteBackward<Rows>(*panel, end - Rows, upper, &ordered[start]);
            });
      for (int64_t start = 0; start < elements; start += size)
        for (int64_t pivot = 0; pivot < size; ++pivot)
          given[start + panels.order[pivot]] = oriented(ordered[start + pivot]);
    }
  }

  const Panels &panels;
  HostMemory *const memory;
  const int sides;
  HostVector<T> inversePivots;

private:
  /// This many right sides are solved together, to share each panel while it is in the cache.
  static constexpr int64_t kVectorsTogether = 16;

  /// Forward and backward substitution with `Rows` rows of a panel, from `first` on.
  template <int Rows>
  void substituteForward(const Panel &panel, int32_t first, int side, T *x) const {
    const T *block = rowOf(side, panel, first) + first;
    auto at = [=, stride = int64_t{panel.length}, conjugates = sides == 1](int row,
                                                                           int64_t column) {
      T value = block[row * stride + column];
      return conjugates ? Eigen::numext::conj(value) : value;
    };
    T solved[Rows];
    for (int row = 0; row < Rows; ++row) {
      T rest = x[panel.firstRow + first + row];
      for (int earlier = 0; earlier < row; ++earlier)
        rest -= solved[earlier] * at(earlier, row);
      solved[row] = rest * inversePivots[panel.firstRow + first + row];
    }
    std::copy_n(solved, Rows, x + panel.firstRow + first);
    scatterLoop(panels.columnsOf(panel) + first + Rows, panel.length - first - Rows,
                [&](int64_t i, int64_t column) {
                  T sum = solved[0] * at(0, Rows + i);
                  for (int row = 1; row < Rows; ++row)
                    sum += solved[row] * at(row, Rows + i);
                  x[column] -= sum;
                });
  }

  template <int Rows>
  void substituteBackward(const Panel &panel, int32_t first, int side, T *x) const {
    const int32_t *columns = panels.columnsOf(panel);
    const T *block = rowOf(side, panel, first);
    int64_t stride = panel.length;
    T known[Rows] = {};
    // Backwards, so that the unknowns that were found last are needed last.
    for (int32_t position = panel.length - 1; position >= first + Rows; --position)
      for (int row = 0; row < Rows; ++row)
        known[row] += block[row * stride + position] * x[columns[position]];
    for (int row = Rows - 1; row >= 0; --row) {
      int32_t pivot = panel.firstRow + first + row;
      T solved = x[pivot] -= known[row] * inversePivots[pivot];
      for (int earlier = 0; earlier < row; ++earlier)
        known[earlier] += block[earlier * stride + first + row] * solved;
    }
  }

  Arena arena_;
  T *values_;
};

template <class T>
class Eliminator {
public:
  Eliminator(PanelFactors<T> &factors, bool mustBeDefinite)
      : factors_(factors), panels_(factors.panels),
        positions_(panels_.order.size(), factors.memory),
        places_(panels_.order.size(), factors.memory), mustBeDefinite_(mustBeDefinite),
        isDefinite_(factors.sides == 1) {}

  void load(const T *values) {
    int64_t count = factors_.sides * panels_.valueCount;
    std::fill_n(factors_.values(), count, T{});
    for (size_t entry = 0; entry < panels_.slots.size(); ++entry)
      if (panels_.slots[entry] < count)
        factors_.values()[panels_.slots[entry]] = values[entry];
  }

  /// Whether all pivots were usable.
  bool run() {
    // A finished panel waits in the list of the next one that it updates, from its `cursor` on.
    size_t count = panels_.list.size();
    HostVector<int32_t> firstWaiting(count, -1, factors_.memory),
        nextWaiting(count, factors_.memory), cursors(count, factors_.memory);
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

  bool isDefinite() const { return isDefinite_; }

private:
  /// Applies the first `depth` rows of `source` to those rows of `target` that are its columns at
  /// the positions `[begin, end)`.
  void update(const Panel &source, int32_t depth, int32_t begin, int32_t end, const Panel &target) {
    constexpr int64_t kLeastKernelWork = 512;
    const int32_t *columns = panels_.columnsOf(source);
    for (int32_t position = begin; position < source.length; ++position)
      places_[position] = positions_[columns[position]];
    bool isSmall = int64_t{depth} * (end - begin) * (source.length - begin) < kLeastKernelWork;
    for (int side = 0; side < factors_.sides; ++side) {
      if (depth > kFusedRows && !isSmall) {
        updateByKernel(side, source, depth, begin, end, target);
        continue;
      }
      for (int32_t first = 0; first < depth; first += kFusedRows)
        withRowCount(depth - first, [&]<int Rows>() {
          for (int32_t position = begin; position < end; ++position)
            updateRow<Rows>(side, source, first, position, target);
        });
    }
  }

  T weightOf(int side, const Panel &source, int32_t row, int32_t position) const {
    return -factors_.opposite(side, source, row, position) *
           factors_.inversePivots[source.firstRow + row];
  }

  template <int Rows>
  void updateRow(int side, const Panel &source, int32_t first, int32_t position,
                 const Panel &target) {
    T weights[Rows];
    for (int row = 0; row < Rows; ++row)
      weights[row] = weightOf(side, source, first + row, position);
    const T *from = factors_.rowOf(side, source, first) + position;
    T *to = factors_.rowOf(side, target, places_[position]);
    scatterLoop(&places_[position], source.length - position,
                [&, stride = int64_t{source.length}](int64_t i, int64_t place) {
                  T sum = weights[0] * from[i];
                  for (int row = 1; row < Rows; ++row)
                    sum += weights[row] * from[row * stride + i];
                  to[place] += sum;
                });
  }

  void updateByKernel(int side, const Panel &source, int32_t depth, int32_t begin, int32_t end,
                      const Panel &target) {
    for (int32_t row = 0; row < depth; ++row)
      for (int32_t position = begin; position < end; ++position)
        weights_[(position - begin) * depth + row] = weightOf(side, source, row, position);
    for (int32_t first = begin; first < source.length; first += kBlockSide)
      addProduct({end - begin,
                  std::min<int64_t>(source.length - first, kBlockSide),
                  depth,
                  {weights_, depth, 1},
                  {factors_.rowOf(side, source, 0) + first, source.length, 1},
                  products_,
                  kBlockSide,
                  false,
                  scratch_},
                 &places_[begin], &places_[first], factors_.rowOf(side, target, 0), target.length);
  }

  /// Adds the product at `rows` and `columns` of a panel's `block`.
  void addProduct(BlockProduct product, const int32_t *rows, const int32_t *columns, T *block,
                  int64_t stride) {
    auto areAdjacent = [](const int32_t *places, int64_t count) {
      return places[count - 1] - places[0] == count - 1;
    };
    if (areAdjacent(rows, product.rows) && areAdjacent(columns, product.columns)) {
      product.result = block + rows[0] * stride + columns[0];
      product.resultStride = stride;
      product.accumulates = true;
      return kernel_.multiply(product);
    }
    kernel_.multiply(product);
    for (int64_t row = 0; row < product.rows; ++row)
      scatterLoop(columns, product.columns,
                  [to = block + rows[row] * stride, from = products_ + row * kBlockSide](
                      int64_t i, int64_t place) { to[place] += from[i]; });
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
    T pivot = factors_.rowOf(0, panel, row)[row];
    if (factors_.sides == 1)
      pivot = std::real(pivot);
    T inverse = factors_.inversePivots[panel.firstRow + row] = 1.0 / pivot;
    isDefinite_ &= std::real(pivot) > 0;
    return std::isfinite(magnitudeOf(inverse)) && (isDefinite_ || !mustBeDefinite_);
  }

  T *buffer(int64_t count) { return buffers_.take<T>(count, Backend::kAlignment); }

  PanelFactors<T> &factors_;
  const Panels &panels_;
  const BlockKernel kernel_ = blockKernel(std::is_same_v<T, double> ? DType::F64 : DType::C64);
  /// The position of each column in the current panel.
  HostVector<int32_t> positions_;
  /// The same for the columns of a panel that updates it, by their positions there.
  HostVector<int32_t> places_;
  const bool mustBeDefinite_;
  /// Whether all pivots so far are positive.
  bool isDefinite_;
  Arena buffers_{factors_.memory, 0};
  T *weights_ = buffer(Panels::kMostRows * Panels::kMostRows);
  T *products_ = buffer(Panels::kMostRows * kBlockSide);
  T *scratch_ = buffer(panelElements(Panels::kMostRows, kBlockSide));
};

} // namespace

DiagonalFactors factorInPanels(const Panels &panels, const HostPattern &pattern,
                               const HostValues &values, bool mustBeDefinite) {
  return withScalar(values.array.dtype, [&]<class T>() -> DiagonalFactors {
    auto factors =
        std::make_unique<PanelFactors<T>>(panels, values.isHermitian(), pattern.memory());
    Eliminator<T> eliminator(*factors, mustBeDefinite);
    eliminator.load(values.array.as<T>());
    if (!eliminator.run())
      return {};
    return {std::move(factors), eliminator.isDefinite()};
  });
}

} // namespace sparse_mlir::kernels::cpu
