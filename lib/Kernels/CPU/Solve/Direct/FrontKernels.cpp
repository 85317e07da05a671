// The sum for an element runs over the panel in order, in a register, so the way in which a front
// is cut into blocks changes no bit.
#include "FrontKernels.h"

#include "Scalars.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Tag = hn::CappedTag<double, kWidestGrain>;
using Complex = std::complex<double>;

constexpr int kLanes = hn::MaxLanes(Tag());
constexpr int kGrain = kLanes < 2 ? 2 : kLanes;

/// The rows of a group, in registers.
template <class T>
struct Group;

template <>
struct Group<double> {
  static constexpr int kVectors = kGrain / kLanes;
  static constexpr int kInTile = kTileGroups;

  template <class Make>
  static HWY_INLINE Group of(const Make &make) {
    Group group;
    for (int i = 0; i < kVectors; ++i)
      group.parts[i] = make(i);
    return group;
  }
  static HWY_INLINE Group all(double value) {
    return of([&](int) HWY_ATTR { return hn::Set(Tag(), value); });
  }
  static HWY_INLINE Group load(const double *from) {
    return of([&](int i) HWY_ATTR { return hn::LoadU(Tag(), from + i * kLanes); });
  }
  HWY_INLINE void store(double *to) const {
    for (int i = 0; i < kVectors; ++i)
      hn::StoreU(parts[i], Tag(), to + i * kLanes);
  }
  HWY_INLINE Group plus(Group other) const {
    return of([&](int i) HWY_ATTR { return hn::Add(parts[i], other.parts[i]); });
  }
  HWY_INLINE Group times(Group other) const {
    return of([&](int i) HWY_ATTR { return hn::Mul(parts[i], other.parts[i]); });
  }
  HWY_INLINE Group plusProduct(Group a, Group b) const {
    return of([&](int i) HWY_ATTR { return hn::MulAdd(a.parts[i], b.parts[i], parts[i]); });
  }
  HWY_INLINE Group minusProduct(Group a, Group b) const {
    return of([&](int i) HWY_ATTR { return hn::NegMulAdd(a.parts[i], b.parts[i], parts[i]); });
  }
  HWY_INLINE Group conjugate() const { return *this; }
  /// Makes the compiler have the value by now. Left alone it loads ahead, and runs out of
  /// registers.
  HWY_INLINE void pin() {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
    asm volatile("" : "+v"(parts[0].raw) : : "memory");
#endif
  }
  HWY_INLINE bool isWithin(double bound) const {
    bool is = true;
    for (auto part : parts)
      is &= hn::AllTrue(Tag(), hn::Le(hn::Abs(part), hn::Set(Tag(), bound)));
    return is;
  }
  HWY_INLINE double sum() const {
    auto total = parts[0];
    for (int i = 1; i < kVectors; ++i)
      total = hn::Add(total, parts[i]);
    return hn::GetLane(hn::SumOfLanes(Tag(), total));
  }

  hn::Vec<Tag> parts[kVectors];
};

template <>
struct Group<Complex> {
  using Part = Group<double>;
  static constexpr int kInTile = 1;

  static HWY_INLINE Group all(Complex value) {
    return {Part::all(value.real()), Part::all(value.imag())};
  }
  static HWY_INLINE Group load(const Complex *from) {
    Group group;
    for (int i = 0; i < Part::kVectors; ++i)
      hn::LoadInterleaved2(Tag(), reinterpret_cast<const double *>(from + i * kLanes),
                           group.re.parts[i], group.im.parts[i]);
    return group;
  }
  HWY_INLINE void store(Complex *to) const {
    for (int i = 0; i < Part::kVectors; ++i)
      hn::StoreInterleaved2(re.parts[i], im.parts[i], Tag(),
                            reinterpret_cast<double *>(to + i * kLanes));
  }
  HWY_INLINE Group plus(Group other) const { return {re.plus(other.re), im.plus(other.im)}; }
  HWY_INLINE Group times(Group other) const { return all(0).plusProduct(*this, other); }
  HWY_INLINE Group plusProduct(Group a, Group b) const {
    return {re.plusProduct(a.re, b.re).minusProduct(a.im, b.im),
            im.plusProduct(a.re, b.im).plusProduct(a.im, b.re)};
  }
  HWY_INLINE Group minusProduct(Group a, Group b) const {
    return {re.minusProduct(a.re, b.re).plusProduct(a.im, b.im),
            im.minusProduct(a.re, b.im).minusProduct(a.im, b.re)};
  }
  HWY_INLINE Group conjugate() const { return {re, im.times(Part::all(-1))}; }
  HWY_INLINE void pin() {
    re.pin();
    im.pin();
  }
  HWY_INLINE bool isWithin(double bound) const { return re.isWithin(bound) && im.isWithin(bound); }
  HWY_INLINE Complex sum() const { return {re.sum(), im.sum()}; }

  Part re, im;
};

/// Without the library's care for Inf, which costs a call.
HWY_INLINE Complex productOf(Complex a, Complex b) {
  return {a.real() * b.real() - a.imag() * b.imag(), a.real() * b.imag() + a.imag() * b.real()};
}
HWY_INLINE double productOf(double a, double b) { return a * b; }

/// Minus what `depth` pivots of the panel give to some groups of rows in a group of columns.
template <class T, int Groups>
struct Tile {
  HWY_INLINE Tile(const DenseFront<T> &front, int side, int32_t rowGroup, int32_t columnGroup,
                  int64_t depth) {
    const T *rows[Groups], *factors = front.panel[2 * columnGroup + 1 - side];
#pragma GCC unroll 24
    for (auto &sum : sums)
      sum = Group<T>::all(0);
    for (int group = 0; group < Groups; ++group)
      rows[group] = front.panel[2 * (rowGroup + group) + side];
#pragma GCC unroll 1
    for (int64_t at = 0; at < depth * kGrain; at += kGrain) {
      Group<T> own[Groups];
      for (int group = 0; group < Groups; ++group)
        own[group] = Group<T>::load(rows[group] + at);
#pragma GCC unroll 24
      for (int column = 0; column < kGrain; ++column) {
        Group<T> factor = Group<T>::all(factors[at + column]);
        for (int group = 0, cell = column * Groups; group < Groups; ++group, ++cell) {
          sums[cell] = sums[cell].minusProduct(own[group], factor);
          sums[cell].pin();
        }
      }
    }
  }

  /// Adds them to the front's elements, and calls `put(column, group, address, sum)`.
  template <class Put>
  HWY_INLINE void addFront(const DenseFront<T> &front, int side, int32_t rowGroup,
                           int32_t columnGroup, const Put &put) const {
    T *columns[kGrain];
    for (int column = 0; column < kGrain; ++column)
      columns[column] = front.columns[front.sides * (columnGroup * kGrain + column) + side];
#pragma GCC unroll 24
    for (int cell = 0; cell < Groups * kGrain; ++cell) {
      T *address = columns[cell / Groups] + (rowGroup + cell % Groups) * kGrain;
      put(cell / Groups, cell % Groups, address, Group<T>::load(address).plus(sums[cell]));
    }
  }

  Group<T> sums[Groups * kGrain];
};

/// Calls `body<count>(first)` on the groups, as many at a time as a tile holds.
template <class T, class Body>
HWY_INLINE void forEachTile(Range groups, const Body &body) {
  constexpr int kMost = Group<T>::kInTile;
  int32_t group = groups.begin;
  for (; group + kMost <= groups.end; group += kMost)
    body.template operator()<kMost>(group);
  if constexpr (kMost > 1) {
    if (groups.end - group == 2)
      body.template operator()<2>(group);
    else if (groups.end - group == 1)
      body.template operator()<1>(group);
  }
}

template <class T>
void extendAdd(const T *from, const int32_t *positions, Range rows, T *to) {
  int32_t row = rows.begin;
  for (; row % kGrain != 0 && row < rows.end; ++row)
    to[positions[row]] += from[row];
  for (; row + kGrain <= rows.end; row += kGrain) {
    if (int32_t first = positions[row]; positions[row + kGrain - 1] - first == kGrain - 1) {
      Group<T>::load(to + first).plus(Group<T>::load(from + row)).store(to + first);
      continue;
    }
    T sums[kGrain];
    for (int i = 0; i < kGrain; ++i)
      sums[i] = to[positions[row + i]] + from[row + i];
    for (int i = 0; i < kGrain; ++i)
      to[positions[row + i]] = sums[i];
  }
  for (; row < rows.end; ++row)
    to[positions[row]] += from[row];
}

template <class T>
int32_t factorDiagonal(const DenseFront<T> &front, Range pivots) {
  int32_t group = pivots.begin / kGrain, first = group * kGrain;
  T tile[2][kGrain][kGrain];
  for (int side = 0; side < front.sides; ++side)
    Tile<T, 1>(front, side, group, group, pivots.begin - front.firstPivot)
        .addFront(front, side, group, group, [&](int column, int, T *, Group<T> sum) HWY_ATTR {
          sum.store(tile[side][column]);
        });
  for (int32_t pivot = pivots.begin; pivot < pivots.end; ++pivot) {
    int own = pivot - first;
    T diagonal = front.sides == 1 ? std::real(tile[0][own][own]) : tile[0][own][own];
    T inverse = front.sides == 1 ? 1 / std::real(diagonal) : 1.0 / diagonal;
    double size = magnitudeOf(diagonal);
    if (!std::isfinite(magnitudeOf(inverse) + size) ||
        (front.mustBeDefinite && std::real(diagonal) < 0))
      return pivot;
    front.inversePivots[pivot] = inverse;
    T *found[2];
    for (int side : {0, 1})
      found[side] = front.panel[2 * group + side] + (pivot - front.firstPivot) * kGrain;
    T lower[kGrain], upper[kGrain];
    for (int row = 0; row < kGrain; ++row) {
      lower[row] = row > own ? tile[0][own][row] : T{};
      upper[row] = row > own && front.sides == 2 ? tile[1][own][row] : conjugateOf(lower[row]);
    }
    Group<T> sides[2] = {Group<T>::load(lower).times(Group<T>::all(inverse)),
                         Group<T>::load(upper)};
    if (!sides[0].isWithin(front.bounds[0]) || !sides[1].isWithin(front.bounds[1] * size))
      return pivot;
    for (int side : {0, 1})
      sides[side].store(found[side]);
    for (int side = 0; side < front.sides; ++side)
      for (int column = own + 1; column < pivots.end - first; ++column)
        Group<T>::load(tile[side][column])
            .minusProduct(sides[side], Group<T>::all(found[1 - side][column]))
            .store(tile[side][column]);
  }
  return pivots.end;
}

/// `factorRows` for pivots of one group, on one side.
template <class T, int Groups>
HWY_NOINLINE int32_t factorTile(const DenseFront<T> &front, int side, Range pivots,
                                int32_t rowGroup) {
  int32_t columnGroup = pivots.begin / kGrain, first = columnGroup * kGrain;
  int64_t depth = pivots.begin - front.firstPivot;
  Group<T> tile[kGrain][Groups];
  Tile<T, Groups>(front, side, rowGroup, columnGroup, depth)
      .addFront(front, side, rowGroup, columnGroup,
                [&](int column, int group, T *, Group<T> sum)
                    HWY_ATTR { tile[column][group] = sum; });
  const T *factors = front.panel[2 * columnGroup + 1 - side];
  T *const *panel = front.panel + 2 * rowGroup;
  bool isHermitian = front.sides == 1;
  for (int32_t pivot = pivots.begin; pivot < pivots.end; ++pivot) {
    int64_t at = (pivot - front.firstPivot) * kGrain;
    T inverse = front.inversePivots[pivot];
    Group<T> found[Groups];
    bool isUsable = true;
    for (int group = 0; group < Groups; ++group) {
      Group<T> given = tile[pivot - first][group], scaled = given.times(Group<T>::all(inverse));
      isUsable &= scaled.isWithin(front.bounds[side]);
      found[group] = side == 0 ? scaled : given;
      found[group].store(panel[2 * group + side] + at);
      if (isHermitian)
        given.conjugate().store(panel[2 * group + 1] + at);
    }
    if (!isUsable)
      return pivot;
    for (int column = pivot - first + 1; column < pivots.end - first; ++column)
      for (int group = 0; group < Groups; ++group)
        tile[column][group] =
            tile[column][group].minusProduct(found[group], Group<T>::all(factors[at + column]));
  }
  return pivots.end;
}

template <class T>
int32_t factorRows(const DenseFront<T> &front, Range pivots, Range groups) {
  forEachTile<T>(groups, [&]<int Groups>(int32_t group) HWY_ATTR {
    for (int side = 0; side < front.sides; ++side)
      for (int32_t begin = pivots.begin; begin < pivots.end;) {
        int32_t end = std::min(begin / kGrain * kGrain + kGrain, pivots.end);
        begin = factorTile<T, Groups>(front, side, {begin, end}, group);
        if (begin < end)
          pivots.end = begin;
      }
  });
  return pivots.end;
}

template <class T>
void update(const DenseFront<T> &given, int32_t end, Range rows, Range columns) {
  // A copy, which no store can alias.
  const DenseFront<T> front = given;
  constexpr int kDepthWorthPrefetch = 32;
  constexpr int kPerLine = 64 / sizeof(T);
  int64_t depth = end - front.firstPivot;
  for (int side = 0; side < front.sides; ++side)
    for (int32_t column = columns.begin; column < columns.end; ++column)
      forEachTile<T>({std::max(rows.begin, column), rows.end}, [&]<int Groups>(
                                                                   int32_t row) HWY_ATTR {
        if (depth >= kDepthWorthPrefetch)
          for (int32_t own = column * kGrain; own < (column + 1) * kGrain; ++own)
            for (int at = 0; at < Groups * kGrain; at += kPerLine)
              __builtin_prefetch(front.columns[front.sides * own + side] + row * kGrain + at, 1);
        Tile<T, Groups>(front, side, row, column, depth)
            .addFront(front, side, row, column,
                      [](int, int, T *address, Group<T> sum) HWY_ATTR { sum.store(address); });
      });
}

template <class T>
void store(const DenseFront<T> &front, int side, int32_t pivot, T *to) {
  int64_t at = (pivot - front.firstPivot) * kGrain;
  T scale = side == 0 ? T{1} : front.inversePivots[pivot];
  T *const *panel = front.panel + side;
  auto storeOne = [&](uint32_t row) HWY_ATTR {
    to[row] = productOf(panel[2 * (row / kGrain)][at + row % kGrain], scale);
  };
  uint32_t row = pivot + 1, size = front.size;
  for (; row % kGrain != 0 && row < size; ++row)
    storeOne(row);
  for (; row + kGrain <= size; row += kGrain)
    Group<T>::load(panel[2 * (row / kGrain)] + at).times(Group<T>::all(scale)).store(to + row);
  for (; row < size; ++row)
    storeOne(row);
}

/// Substitution takes this many columns at a time, so that it loads `x` less often.
constexpr int kFused = 4;

template <class T, int Count>
HWY_INLINE void forwardWith(const T *const *columns, int32_t first, Range rows, T *x) {
  const T *own[Count];
  T solved[Count];
  bool hasTriangle = rows.begin <= first;
  for (int i = 0; i < Count; ++i) {
    own[i] = columns[first + i];
    solved[i] = x[first + i];
    if (!hasTriangle)
      continue;
    for (int earlier = 0; earlier < i; ++earlier)
      solved[i] -= productOf(own[earlier][first + i], solved[earlier]);
    x[first + i] = solved[i];
  }
  int64_t row = std::max(rows.begin, first + Count);
  for (; row + kGrain <= rows.end; row += kGrain) {
    Group<T> rest = Group<T>::load(x + row);
    for (int i = 0; i < Count; ++i)
      rest = rest.minusProduct(Group<T>::load(own[i] + row), Group<T>::all(solved[i]));
    rest.store(x + row);
  }
#pragma GCC unroll 1
  for (; row < rows.end; ++row) {
    T rest = x[row];
    for (int i = 0; i < Count; ++i)
      rest -= productOf(own[i][row], solved[i]);
    x[row] = rest;
  }
}

template <class T, int Count>
HWY_INLINE void backwardWith(const T *const *columns, int32_t first, Range rows, T *x) {
  const T *own[Count];
  Group<T> sums[Count];
  T rest[Count];
  for (int i = 0; i < Count; ++i) {
    own[i] = columns[first + i];
    sums[i] = Group<T>::all(0);
    rest[i] = x[first + i];
  }
  int64_t row = std::max(rows.begin, first + Count);
  // The odd rows come first, as those were just stored one by one.
#pragma GCC unroll 1
  for (int64_t end = row + (rows.end - row) % kGrain; row < end; ++row)
    for (int i = 0; i < Count; ++i)
      rest[i] -= productOf(own[i][row], x[row]);
  for (; row < rows.end; row += kGrain)
    for (int i = 0; i < Count; ++i)
      sums[i] = sums[i].plusProduct(Group<T>::load(own[i] + row), Group<T>::load(x + row));
  for (int i = Count - 1; i >= 0; --i) {
    x[first + i] = rest[i] -= sums[i].sum();
    if (rows.begin <= first)
      for (int earlier = 0; earlier < i; ++earlier)
        rest[earlier] -= productOf(own[earlier][first + i], rest[i]);
  }
}

template <class T>
void forward(const T *const *columns, Range pivots, Range rows, T *x) {
  int32_t first = pivots.begin;
  for (; first + kFused <= pivots.end; first += kFused)
    forwardWith<T, kFused>(columns, first, rows, x);
  if (pivots.end - first >= 2)
    forwardWith<T, 2>(columns, std::exchange(first, first + 2), rows, x);
  if (first < pivots.end)
    forwardWith<T, 1>(columns, first, rows, x);
}

template <class T>
void backward(const T *const *columns, Range pivots, Range rows, T *x) {
  int32_t end = pivots.end;
  for (; end - kFused >= pivots.begin; end -= kFused)
    backwardWith<T, kFused>(columns, end - kFused, rows, x);
  if (end - pivots.begin >= 2)
    backwardWith<T, 2>(columns, end -= 2, rows, x);
  if (end > pivots.begin)
    backwardWith<T, 1>(columns, end - 1, rows, x);
}

template <class T>
constexpr FrontKernels<T> kKernels = {kGrain,    extendAdd<T>, factorDiagonal<T>, factorRows<T>,
                                      update<T>, store<T>,     forward<T>,        backward<T>};

} // namespace

const FrontKernels<double> &realFrontKernels() { return kKernels<double>; }
const FrontKernels<Complex> &complexFrontKernels() { return kKernels<Complex>; }

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_CALL_BEST_TARGET(const FrontKernels<double> &, realFrontKernels, (), ())
SPARSE_CALL_BEST_TARGET(const FrontKernels<std::complex<double>> &, complexFrontKernels, (), ())
