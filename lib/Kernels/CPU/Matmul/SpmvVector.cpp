// SpMV in three ways. A long row gathers and adds a vector of entries at a time. For short rows,
// all products of a tile are computed first, in a loop that ignores rows. In a band (see `Bands.h`)
// each row takes a lane, and nothing is gathered.
#include "Kernels/CPU/Core/Prefetch.h"
#include "SparseProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "ProductVectors.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class A>
using Tag = hn::CappedTag<A, 8>;
template <class A>
constexpr int kLanes = hn::MaxLanes(Tag<A>());

template <class D, class T, class Column>
HWY_INLINE hn::Vec<D> gather(D d, const T *vector, const Column *columns) {
  // Without AVX-512 the instruction is slower than single loads.
  if constexpr (HWY_MAX_BYTES >= 64 && std::is_same_v<T, float>) {
    auto loaded = hn::LoadU(hn::Rebind<Column, D>(), columns);
    if constexpr (sizeof(Column) == sizeof(T))
      return hn::GatherIndex(d, vector, loaded);
    else
      return hn::GatherIndex(d, vector, hn::PromoteTo(hn::RebindToSigned<D>(), loaded));
  } else {
    T gathered[hn::MaxLanes(D())];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < hn::MaxLanes(D()); lane += 2) {
      // The loop is bound by its loads, so columns come two at a time.
      hwy::UnsignedFromSize<2 * sizeof(Column)> pair = 0;
      std::memcpy(&pair, columns + lane, sizeof(pair));
      gathered[lane] = vector[static_cast<std::make_unsigned_t<Column>>(pair)];
      gathered[lane + 1] = vector[pair >> 8 * sizeof(Column)];
    }
    return loadWide(d, gathered);
  }
}

/// Finishes the sums of the rows from `row` on.
template <class T, class D>
HWY_NOINLINE void finishEach(D d, hn::Vec<D> sums, const SpmmProblem &problem, int64_t row,
                             T *result) {
  const auto *offsets = problem.pattern.offsets.as<int32_t>() + row;
  Accumulator<T> lanes[hn::MaxLanes(D())];
  hn::StoreU(sums, d, lanes);
  for (size_t lane = 0; lane < hn::Lanes(d); ++lane)
    result[row + lane] = problem.finish<T>(lanes[lane], offsets[lane + 1] - offsets[lane], 0);
}

[[maybe_unused]] bool isPlainSum(const SpmmProblem &problem) {
  return problem.reduction == RowReduction::Sum && problem.epilogue.isEmpty();
}

/// The products of the entries, a vector at a time.
template <class T, class Column>
struct Products {
  using A = Accumulator<T>;

  Products(const SpmmProblem &problem, const SpmmTask &task, const Column *columns)
      : columns(columns), values(problem.values.as<T>()),
        vector(problem.denseFor<T>(task.copy, 0) + task.firstColumn),
        prefetches(!task.bands && problem.pattern.nnz > kCachedEntries) {}

  HWY_INLINE A at(int64_t entry) const {
    return widen(values[entry]) * widen(vector[columns[entry]]);
  }

  HWY_INLINE hn::Vec<Tag<A>> from(int64_t entry) const {
    Tag<A> d;
    return hn::Mul(loadWide(d, values + entry), gather(d, vector, columns + entry));
  }

  HWY_INLINE void lookAhead(int64_t entry) const {
    constexpr int64_t kAhead = 512;
    if (prefetches) {
      __builtin_prefetch(columns + entry + kAhead);
      __builtin_prefetch(values + entry + kAhead);
    }
  }

  static constexpr int64_t kCachedEntries = 1 << 18;
  const Column *columns;
  const T *values;
  const T *vector;
  bool prefetches;
};

/// `inLanes(first, end)` gives lanes that add up to the products of those entries.
template <class T, class InLanes>
HWY_INLINE void sumRows(const SpmmProblem &problem, const SpmmTask &task, const Tile &tile,
                        const InLanes &inLanes) {
  constexpr Tag<Accumulator<T>> d;
  constexpr hn::CappedTag<Accumulator<T>, kGroup> group;
  const auto *offsets = problem.pattern.offsets.as<int32_t>();
  T *result = problem.resultRow<T>(task.copy, 0);
  auto total = [&](int64_t first, int64_t end)
                   HWY_ATTR { return hn::GetLane(hn::SumOfLanes(d, inLanes(first, end))); };
  int64_t row = tile.firstSegment;
  const int64_t endRow = tile.endSegment;
  if (tile.startsWithChunk)
    *static_cast<Accumulator<T> *>(task.chunkResult) =
        total(tile.firstEntry, std::min<int64_t>(offsets[++row], tile.endEntry));
  for (const bool isPlain = isPlainSum(problem); row + kGroup <= endRow; row += kGroup) {
    auto part = [&](int k) HWY_ATTR { return inLanes(offsets[row + k], offsets[row + k + 1]); };
    auto sums = sumEach(d, {part(0), part(1), part(2), part(3)});
    if (HWY_LIKELY(isPlain))
      storeNarrow(sums, group, result + row);
    else
      finishEach(group, sums, problem, row, result);
  }
  for (; row < endRow; ++row)
    result[row] = problem.finish<T>(total(offsets[row], offsets[row + 1]),
                                    offsets[row + 1] - offsets[row], 0);
}

/// Reads up to a vector of entries past the tile.
template <class T, class Column>
HWY_FLATTEN void multiplyLongRows(const SpmmProblem &problem, const SpmmTask &task,
                                  const Tile &tile, const Column *columns) {
  using A = Accumulator<T>;
  const Products<T, Column> products(problem, task, columns);
  sumRows<T>(problem, task, tile, [&](int64_t entry, int64_t end) HWY_ATTR {
    auto sum = hn::Zero(Tag<A>());
#pragma GCC unroll 1
    for (; entry < end - kLanes<A>; entry += kLanes<A>) {
      products.lookAhead(entry);
      sum = hn::Add(sum, products.from(entry));
    }
    return hn::Add(sum, hn::And(products.from(entry), firstLanes(Tag<A>(), end - entry)));
  });
}

template <class T, class Column>
HWY_FLATTEN void multiplyShortRows(const SpmmProblem &problem, const SpmmTask &task,
                                   const Tile &tile, const Column *columns) {
  using A = Accumulator<T>;
  constexpr Tag<A> d;
  constexpr int kStep = 2 * kLanes<A>;
  const Products<T, Column> products(problem, task, columns);
  const int64_t start = tile.firstEntry;
  const int64_t count = tile.endEntry - start;
  HWY_ALIGN A terms[2 * kLargestSpmmTile + kStep];
  int64_t at = 0;
  for (; at + kLanes<A> <= count; at += kLanes<A>) {
    products.lookAhead(start + at);
    hn::Store(products.from(start + at), d, terms + at);
  }
  for (; at < count; ++at)
    terms[at] = products.at(start + at);
  auto sumInSteps = [&]<int kElements>() HWY_ATTR {
    sumRows<T>(problem, task, tile, [&](int64_t first, int64_t end) HWY_ATTR {
      return reduceInLanes<kElements>(d, terms + (first - start), end - first, hn::Zero(d),
                                      [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); });
    });
  };
  // Most rows then fit one vector.
  if (4 * count <= 3 * kLanes<A> * (tile.endSegment - tile.firstSegment))
    sumInSteps.template operator()<kLanes<A>>();
  else
    sumInSteps.template operator()<kStep>();
}

template <class T>
void multiplyRows(const SpmmProblem &problem, const SpmmTask &task, const Tile &tile) {
  constexpr int kLanesOfSum = kLanes<Accumulator<T>>;
  int64_t rows = tile.endSegment - tile.firstSegment;
  auto multiply = [&](const auto *columns) HWY_ATTR {
    if (tile.endEntry - tile.firstEntry >= 2 * kLanesOfSum * rows &&
        tile.endEntry + kLanesOfSum <= problem.pattern.nnz)
      multiplyLongRows<T>(problem, task, tile, columns);
    else
      multiplyShortRows<T>(problem, task, tile, columns);
  };
  if (task.codes)
    multiply(task.codes);
  else
    multiply(problem.pattern.columns.as<int32_t>());
}

/// Two blocks of 16 bytes, within which shuffles are cheap.
template <class A>
using BandTag = hn::CappedTag<A, 32 / sizeof(A)>;

#if HWY_TARGET != HWY_SCALAR
/// Lane `r` of `to[k]` becomes `first[r * stride + k]`.
template <class T, class D, size_t kCount>
HWY_INLINE void loadTransposed(D d, const T *first, int64_t stride, hn::Vec<D> (&to)[kCount]) {
  hn::Half<D> half;
  for (size_t row = 0; row < kCount; ++row)
    to[row] = hn::Combine(d, loadWide(half, first + (row + kCount) * stride),
                          loadWide(half, first + row * stride));
  for (size_t round = 1; round < kCount; round *= 2) {
    hn::Vec<D> from[kCount];
    std::copy_n(to, kCount, from);
    for (size_t k = 0; k < kCount / 2; ++k) {
      to[2 * k] = hn::InterleaveLower(d, from[k], from[k + kCount / 2]);
      to[2 * k + 1] = hn::InterleaveUpper(d, from[k], from[k + kCount / 2]);
    }
  }
}
#endif

/// The last vector of rows overlaps the one before it if need be.
template <class T>
void multiplyBand(const SpmmProblem &problem, int64_t copy, int64_t firstRow, int64_t rows) {
  constexpr BandTag<Accumulator<T>> d;
  constexpr int64_t kRows = hn::MaxLanes(d);
  constexpr int64_t kEntries = kRows / 2;
  constexpr int64_t kAhead = 4096 / sizeof(T);
  static_assert(kRows <= kShortestBand && kEntries <= kEntriesAfterBand);
  const auto *offsets = problem.pattern.offsets.as<int32_t>() + firstRow;
  const auto *columns = problem.pattern.columns.as<int32_t>() + offsets[0];
  const int64_t length = offsets[1] - offsets[0];
  T *result = problem.resultRow<T>(copy, 0);
  // The next columns to be read are those after the band.
  prefetchRow(columns + rows * length, 0, 3 * length * sizeof(int32_t));
  for (int64_t done = 0; done < rows; done += kRows) {
    int64_t shift = std::min(done, rows - kRows);
    const T *values = problem.values.as<T>() + offsets[shift];
    const T *vector = problem.denseFor<T>(copy, 0) + shift;
    hn::Vec<decltype(d)> sums[2] = {hn::Zero(d), hn::Zero(d)};
    auto add = [&](int64_t entry, int64_t count) HWY_ATTR {
      for (int64_t line = 0; line < kRows * kEntries; line += 64 / sizeof(T))
        __builtin_prefetch(values + kAhead + kRows * entry + line);
      hn::Vec<decltype(d)> factors[kEntries];
      loadTransposed(d, values + entry, length, factors);
#pragma GCC unroll 4
      for (int64_t k = 0; k < kEntries; ++k)
        if (k < count)
          sums[k % 2] =
              hn::MulAdd(factors[k], loadWide(d, vector + columns[entry + k]), sums[k % 2]);
    };
    int64_t entry = 0;
    for (; entry + kEntries <= length; entry += kEntries)
      add(entry, kEntries);
    if (entry < length)
      add(entry, length - entry);
    if (isPlainSum(problem))
      storeNarrow(hn::Add(sums[0], sums[1]), d, result + firstRow + shift);
    else
      finishEach(d, hn::Add(sums[0], sums[1]), problem, firstRow + shift, result);
  }
}

template <class T>
void multiplyTile(const SpmmProblem &problem, const SpmmTask &task) {
  const auto *offsets = problem.pattern.offsets.as<int32_t>();
  Tile rest = task.tile;
  for (int64_t row = rest.firstSegment + (rest.startsWithChunk ? 1 : 0);
       task.bands && row < rest.endSegment;) {
    int64_t rows = std::min<int64_t>(task.bands[row], rest.endSegment - row);
    if (rows >= kShortestBand) {
      if (row > rest.firstSegment)
        multiplyRows<T>(
            problem, task,
            {rest.firstEntry, offsets[row], rest.firstSegment, row, rest.startsWithChunk});
      multiplyBand<T>(problem, task.copy, row, rows);
      rest = {offsets[row + rows], rest.endEntry, row + rows, rest.endSegment, false};
    }
    row += rows;
  }
  if (rest.firstSegment < rest.endSegment)
    multiplyRows<T>(problem, task, rest);
}

} // namespace

SpmmKernel vectorSpmvKernel(DType dtype) {
  return dispatch<FloatTypes>(dtype, []<class T>() -> SpmmKernel {
    if constexpr (kHasAvx)
      return multiplyTile<T>;
    else
      return nullptr;
  });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_CALL_BEST_TARGET(SpmmKernel, vectorSpmvKernel, (DType dtype), (dtype))
