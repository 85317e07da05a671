#pragma once

#include "Fields.h"

namespace sparse_mlir::kernels {

template <class Loops, class T>
struct Multigrid {
  SPARSE_INLINE static const T *valuesOf(const OwnRows &matrix) {
    return static_cast<const T *>(matrix.values.data);
  }

  /// `weight` with the phase of `1 / diagonal`.
  SPARSE_INLINE static T against(T diagonal, double weight) {
    Complex<double> wide = toComplex(diagonal);
    if (wide.im == 0)
      return fromComplex<T>({std::copysign(weight, wide.re), 0});
    double modulus = std::hypot(wide.re, wide.im);
    return fromComplex<T>({wide.re / modulus * weight, -wide.im / modulus * weight});
  }

  /// How far an entry pulls its row's unknown towards its column's. `phase` is `against(diagonal)`.
  SPARSE_INLINE static double pullOf(T value, T phase) { return -toComplex(value * phase).re; }

  /// Leaves the phase of each row in `smoother`.
  static void findDiagonal(Stream &stream, MultigridLevel level, Check check) {
    auto *phases = static_cast<T *>(level.smoother);
    auto find = [=] SPARSE_DEVICE(int64_t row) {
      int64_t entry = level.matrix.find(row, row);
      T diagonal = entry < 0 ? T{} : valuesOf(level.matrix)[entry];
      bool isThere = magnitudeOf(diagonal) > level.noise[row];
      level.balance[row] = isThere ? 1 / std::sqrt(magnitudeOf(diagonal)) : 0;
      phases[row] = isThere ? against(diagonal, 1) : T{};
      if (!isThere && check.fault)
        Loops::report(check, row, row);
    };
    Loops::forEach(stream, level.matrix.size, find, level.matrix.rowWork());
  }

  /// The least pull that is strong in a row. Stretched finite elements have entries of the wrong
  /// sign, and beside those pulls of up to half of the largest that mean nothing.
  SPARSE_INLINE static double thresholdOf(double mostPull, double mostPush) {
    constexpr double kLeast = 0.2, kMost = 0.6;
    return std::fmin(std::fmax(mostPush, kLeast * mostPull), kMost * mostPull);
  }

  /// In a Hermitian matrix the sums are balanced by the diagonal, and so free of its units.
  static void sumRows(Stream &stream, MultigridLevel level, bool isHermitian, double *sums,
                      double *thresholds) {
    auto sumRow = [=] SPARSE_DEVICE(int64_t row) {
      constexpr double kDominant = 8;
      const OwnRows &matrix = level.matrix;
      T phase = static_cast<const T *>(level.smoother)[row];
      double balanced = 0, abroad = 0, all = 0, mostPull = 0, mostPush = 0;
      for (int64_t entry = matrix.offsets[row], end = matrix.offsets[row + 1]; entry < end;
           ++entry) {
        int64_t other = matrix.unknownOf(entry);
        T value = valuesOf(matrix)[entry];
        all += magnitudeOf(value);
        if (!matrix.owns(other)) {
          abroad += magnitudeOf(value);
          continue;
        }
        balanced += magnitudeOf(value) * level.balance[other];
        double pull =
            other != row && level.fields[other] == level.fields[row] ? pullOf(value, phase) : 0;
        mostPull = pull > mostPull ? pull : mostPull;
        mostPush = -pull > mostPush ? -pull : mostPush;
      }
      double balance = level.balance[row];
      bool isCoarsened = all * balance * balance > 1 + 1 / kDominant;
      sums[row] = balance == 0 ? 0 : isHermitian ? balanced / balance + abroad : all;
      thresholds[row] = isCoarsened && mostPull > 0 ? thresholdOf(mostPull, mostPush) : HUGE_VAL;
      static_cast<T *>(level.tentative)[row] = fromComplex<T>({isCoarsened ? 1.0 : 0.0, 0});
    };
    Loops::forEach(stream, level.matrix.size, sumRow, level.matrix.rowWork());
  }

  static void findLinks(Stream &stream, MultigridLevel level, const double *sums,
                        const double *thresholds, Link *links) {
    auto linkRow = [=] SPARSE_DEVICE(int64_t row) {
      constexpr double kTolerable = 0.6;
      const OwnRows &matrix = level.matrix;
      T &smoother = static_cast<T *>(level.smoother)[row];
      T phase = smoother;
      double least = thresholds[row];
      uint8_t field = level.fields[row];
      for (int64_t entry = matrix.offsets[row], end = matrix.offsets[row + 1]; entry < end;
           ++entry) {
        int64_t other = matrix.unknownOf(entry);
        double pull = pullOf(valuesOf(matrix)[entry], phase);
        bool counts =
            pull >= kTolerable * least && matrix.owns(other) && level.fields[other] == field;
        links[entry] = !counts                    ? Link::Weak
                       : pull < least             ? Link::Tolerable
                       : pull < thresholds[other] ? Link::Strong
                                                  : Link::Mutual;
      }
      smoother = sums[row] > 0 ? scaled(phase, 1 / sums[row]) : T{};
    };
    Loops::forEach(stream, level.matrix.size, linkRow, level.matrix.rowWork());
  }

  /// Entries that are no links are added to the diagonal, which keeps a constant as it is.
  static void smoothProlongation(Stream &stream, MultigridLevel level, bool isHermitian,
                                 Prolongation to) {
    auto smoothRow = [=] SPARSE_DEVICE(int64_t row) {
      // A little above the usual 4/3, as the sum of a row overestimates the spectral radius.
      constexpr double kDamping = 1.5;
      const OwnRows &matrix = level.matrix;
      const T *values = valuesOf(matrix), *tentative = static_cast<const T *>(level.tentative);
      T *result = static_cast<T *>(to.result.values.data);
      int64_t first = to.result.offsets[row], end = to.result.offsets[row + 1];
      for (int64_t entry = first; entry < end; ++entry)
        result[entry] = to.isSmoothed[row] ? T{} : tentative[row];
      if (!to.isSmoothed[row] || tentative[row] == T{})
        return;
      // The row is short, and the next entry mostly belongs to the same aggregate or a near one.
      int64_t place = first;
      auto sumOf = [&](int64_t aggregate) -> T & {
        while (to.result.columns[place] < aggregate)
          ++place;
        while (to.result.columns[place] > aggregate)
          --place;
        return result[place];
      };
      T lumped{}, transport{}, diagonal{};
      double size = 0;
      for (int64_t entry = matrix.offsets[row], last = matrix.offsets[row + 1]; entry < last;
           ++entry) {
        T value = values[entry];
        int64_t other = matrix.unknownOf(entry);
        if (to.links.at(matrix, row, entry) < Link::Strong) {
          lumped = lumped + value;
          diagonal = other == row ? value : diagonal;
          continue;
        }
        size += magnitudeOf(value);
        if (!isHermitian) {
          int64_t mirror = matrix.find(other, row);
          double back = mirror < 0 ? 0 : magnitudeOf(values[mirror]);
          T shared = back < magnitudeOf(value) ? scaled(value, back / magnitudeOf(value)) : value;
          transport = transport + (value - shared);
          value = shared;
        }
        if (int64_t aggregate = to.aggregates[other]; aggregate >= 0) {
          T &sum = sumOf(aggregate);
          sum = sum + value * tentative[other];
        }
      }
      T &own = sumOf(to.aggregates[row]);
      own = own + lumped + transport;
      T weight = against(diagonal, kDamping / (size + magnitudeOf(lumped)));
      for (int64_t entry = first; entry < end; ++entry)
        result[entry] = isFinite(weight) ? -(weight * result[entry]) : T{};
      own = own + tentative[row];
    };
    Loops::forEach(stream, level.matrix.size, smoothRow, 2 * level.matrix.rowWork());
  }

  static void updateVectors(Stream &stream, const VectorUpdate &update) {
    const T *start = static_cast<const T *>(update.start);
    const T *diagonal = static_cast<const T *>(update.diagonal);
    const T *plus = static_cast<const T *>(update.plus);
    const T *minus = static_cast<const T *>(update.minus);
    T *result = update.result.as<T>();
    T weight = fromComplex<T>({update.weight, 0});
    int64_t columns = update.columns;
    auto updateRun = [=] SPARSE_DEVICE(int64_t begin, int64_t end) {
      auto step = [&](int64_t i, int64_t row) {
        T difference = minus ? plus[i] - minus[i] : plus[i];
        T change = diagonal ? weight * diagonal[row] * difference : difference;
        result[i] = start ? start[i] + change : change;
      };
      if (columns == 1)
        for (int64_t i = begin; i < end; ++i)
          step(i, i);
      else
        for (int64_t i = begin, row = begin / columns; i < end; ++row)
          for (; i < end && i < (row + 1) * columns; ++i)
            step(i, row);
    };
    Loops::forEachRun(stream, update.rows * columns, updateRun, 2);
  }

  static void applyDense(Stream &stream, const T *inverse, int64_t rows, int64_t depth,
                         int64_t columns, const T *rhs, T *result) {
    auto sumRow = [=] SPARSE_DEVICE(int64_t index) {
      int64_t row = index / columns, column = index % columns;
      T sum{};
      for (int64_t inner = 0; inner < depth; ++inner) {
        T factor = inverse[inner * rows + row];
        T term = factor * rhs[inner * columns + column];
        sum = sum + (factor == T{} ? T{} : term);
      }
      result[index] = sum;
    };
    Loops::forEach(stream, rows * columns, sumRow, depth);
  }
};

/// A search along links that are not weak, of bounded length.
struct LinkPaths {
  SPARSE_INLINE bool isLinked(int64_t row, int64_t target) const {
    int64_t entry = matrix.find(row, target);
    return entry >= 0 && links[entry] != Link::Weak;
  }

  SPARSE_INLINE bool hasLinks(int64_t row) const {
    for (int64_t entry = matrix.offsets[row]; entry < matrix.offsets[row + 1]; ++entry)
      if (links[entry] != Link::Weak)
        return true;
    return false;
  }

  /// Whether no path of up to three links leads from `row` to `target`. Several `lanes` may share
  /// the search, each with some of the first links.
  SPARSE_INLINE bool misses(int64_t row, int64_t target, int lane, int lanes) const {
    constexpr int kMostSteps = 4096;
    if (isLinked(row, target))
      return false;
    int steps = 0;
    for (int hops = 2; hops <= 3; ++hops)
      for (int64_t entry = matrix.offsets[row] + lane; entry < matrix.offsets[row + 1];
           entry += lanes) {
        if (links[entry] == Link::Weak)
          continue;
        int64_t near = matrix.unknownOf(entry);
        if (++steps > kMostSteps || (hops == 2 && isLinked(near, target)))
          return false;
        for (int64_t next = matrix.offsets[near]; hops == 3 && next < matrix.offsets[near + 1];
             ++next)
          if (++steps > kMostSteps ||
              (links[next] != Link::Weak && isLinked(matrix.unknownOf(next), target)))
            return false;
      }
    return true;
  }

  OwnRows matrix;
  const Link *links;
};

/// Up to `kMostLanes` threads work on one row.
template <class Loops, int kMostLanes = 1>
struct CommonMultigridKernels : MultigridKernels {
  /// A power of two, which leaves a lane two to four entries of an average row.
  static int lanesFor(const OwnRows &matrix) {
    int lanes = 1;
    while (lanes < kMostLanes && 4 * lanes * matrix.size < matrix.nnz)
      lanes *= 2;
    return lanes;
  }

  void findEqualRows(Stream &stream, const OwnRows &matrix, uint8_t *runs) const override {
    Fields<Loops>::findEqualRows(stream, matrix, runs);
  }

  void tryLayouts(Stream &stream, const OwnRows &matrix, const uint8_t *runs, int64_t period,
                  uint8_t *fits) const override {
    dispatch<SolvableTypes>(matrix.values.dtype, [&]<class T>() {
      Fields<Loops>::tryLayouts(stream, matrix, matrix.values.as<T>(), runs, period, fits);
    });
  }

  void assignFields(Stream &stream, const OwnRows &matrix, const uint8_t *runs, int64_t period,
                    FieldLayout layout, uint8_t *fields) const override {
    dispatch<SolvableTypes>(matrix.values.dtype, [&]<class T>() {
      Fields<Loops>::assign(stream, matrix, matrix.values.as<T>(), {layout, runs, period}, fields);
    });
  }

  void measure(Stream &stream, const MultigridLevel &level, bool isHermitian, Check check,
               Link *links) const override {
    auto *sums = stream.scratch<double>(level.matrix.size);
    auto *thresholds = stream.scratch<double>(level.matrix.size);
    dispatch<SolvableTypes>(level.matrix.values.dtype, [&]<class T>() {
      Multigrid<Loops, T>::findDiagonal(stream, level, check);
      Multigrid<Loops, T>::sumRows(stream, level, isHermitian, sums, thresholds);
      Multigrid<Loops, T>::findLinks(stream, level, sums, thresholds, links);
    });
  }

  void selectMisfits(Stream &stream, const MultigridLevel &level, const Link *links,
                     IndexArray parents, SelectionWord *words) const override {
    LinkPaths paths{level.matrix, links};
    int64_t rows = level.matrix.size;
    int lanes = lanesFor(level.matrix);
    auto *fits = stream.scratch<uint8_t>(rows);
    stream.setBytes(fits, 0, rows);
    auto search = [=] SPARSE_DEVICE(int64_t index) {
      int64_t row = kMostLanes == 1 ? index : index / lanes, parent = parents[row];
      int lane = static_cast<int>(index - row * lanes);
      if (parent < 0 || parent == row || !paths.misses(row, parent, lane, lanes))
        fits[row] = 1;
    };
    Loops::forEach(stream, rows * lanes, search, level.matrix.rowWork());
    Loops::select(stream, rows, words,
                  [=] SPARSE_DEVICE(int64_t row) { return !fits[row] && paths.hasLinks(row); });
  }

  bool differ(Stream &stream, const uint8_t *a, const uint8_t *b, int64_t count,
              uint8_t ignored) const override {
    return Loops::any(stream, count,
                      [=] SPARSE_DEVICE(int64_t i) { return ((a[i] ^ b[i]) & ~ignored) != 0; });
  }

  void smoothProlongation(Stream &stream, const MultigridLevel &level, bool isHermitian,
                          const Prolongation &prolongation) const override {
    dispatch<SolvableTypes>(level.matrix.values.dtype, [&]<class T>() {
      Multigrid<Loops, T>::smoothProlongation(stream, level, isHermitian, prolongation);
    });
  }

  void inherit(Stream &stream, const MultigridLevel &fine, IndexArray roots, double rounding,
               const MultigridLevel &coarse) const override {
    MultigridLevel from = fine, to = coarse;
    Loops::forEach(stream, coarse.matrix.size, [=] SPARSE_DEVICE(int64_t row) {
      int64_t root = roots[row];
      double balance = from.balance[root];
      to.fields[row] = from.fields[root];
      to.noise[row] = std::fmax(from.noise[root], balance > 0 ? rounding / balance / balance : 0);
    });
  }

  void update(Stream &stream, const VectorUpdate &update) const override {
    dispatch<SolvableTypes>(update.result.dtype,
                            [&]<class T>() { Multigrid<Loops, T>::updateVectors(stream, update); });
  }

  void applyDense(Stream &stream, Array inverse, int64_t rows, int64_t depth, int64_t columns,
                  const void *rhs, void *result) const override {
    dispatch<SolvableTypes>(inverse.dtype, [&]<class T>() {
      Multigrid<Loops, T>::applyDense(stream, inverse.as<T>(), rows, depth, columns,
                                      static_cast<const T *>(rhs), static_cast<T *>(result));
    });
  }
};

} // namespace sparse_mlir::kernels
