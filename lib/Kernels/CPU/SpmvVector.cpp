// Sparse times one dense column. In general all products of a tile come first, in a loop that
// ignores rows, and then the sums of the rows, of which the short ones take no branch. To keep
// memory busy throughout, the first part prefetches the next tile's columns and the second its
// values. The rows of a band instead take a lane each, and gather nothing.
#include "SparseProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "SpmvVector.cpp"
#include <hwy/foreach_target.h>

#include "ProductVectors.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

template <class A>
using Tag = hn::CappedTag<A, 8>;
template <class A>
constexpr int kLanes = hn::MaxLanes(Tag<A>());

/// The first level is left to the vector.
[[maybe_unused]] HWY_INLINE void prefetchToSecondLevel(const void *address) {
  __builtin_prefetch(address, 0, 2);
}

template <class D, class T>
HWY_INLINE hn::Vec<D> gather(D d, const T *vector, const int32_t *columns) {
  // Without AVX-512 the instruction is slower than single loads.
  if constexpr (HWY_MAX_BYTES >= 64 && std::is_same_v<T, float>) {
    return hn::GatherIndex(d, vector, hn::LoadU(hn::RebindToSigned<D>(), columns));
  } else {
    T gathered[hn::MaxLanes(D())];
#pragma GCC unroll 8
    for (size_t lane = 0; lane < hn::MaxLanes(D()); lane += 2) {
      // The loop is bound by its loads, so columns come two at a time.
      uint64_t pair = 0;
      std::memcpy(&pair, columns + lane, sizeof(pair));
      gathered[lane] = vector[static_cast<uint32_t>(pair)];
      gathered[lane + 1] = vector[pair >> 32];
    }
    return loadWide(d, gathered);
  }
}

template <class T, class A>
HWY_INLINE void multiplyEntries(const int32_t *columns, const T *values, const T *vector,
                                int64_t count, A *products) {
  Tag<A> d;
  int64_t entry = 0;
  for (; entry + kLanes<A> <= count; entry += kLanes<A>) {
    prefetchToSecondLevel(columns + count + entry);
    hn::Store(hn::Mul(loadWide(d, values + entry), gather(d, vector, columns + entry)), d,
              products + entry);
  }
  for (; entry < count; ++entry)
    products[entry] = widen(values[entry]) * widen(vector[columns[entry]]);
}

/// Finishes the first `count` lanes, which are the sums of the rows from `row` on.
template <class T, class D>
HWY_NOINLINE void finishEach(D d, hn::Vec<D> sums, const SpmmProblem &problem, int64_t row,
                             int64_t count, T *result) {
  const auto *offsets = problem.pattern.offsets.as<int32_t>() + row;
  Accumulator<T> lanes[hn::MaxLanes(D())];
  hn::StoreU(sums, d, lanes);
  for (int64_t lane = 0; lane < count; ++lane)
    result[row + lane] = problem.finish<T>(lanes[lane], offsets[lane + 1] - offsets[lane], 0);
}

[[maybe_unused]] bool isPlainSum(const SpmmProblem &problem) {
  return problem.reduction == RowReduction::Sum && problem.epilogue.isEmpty();
}

template <class T>
void multiplyRows(const SpmmProblem &problem, const SpmmTask &task, const Tile tile) {
  using A = Accumulator<T>;
  constexpr Tag<A> d;
  constexpr hn::CappedTag<A, kGroup> group;
  constexpr int kStep = 2 * kLanes<A>;
  const auto *ends = problem.pattern.offsets.as<int32_t>() + 1;
  const auto *columns = problem.pattern.columns.as<int32_t>();
  const T *values = problem.values.as<T>();
  T *result = problem.resultRow<T>(task.copy, 0);
  int64_t count = tile.endEntry - tile.firstEntry;
  HWY_ALIGN A products[2 * kLargestSpmmTile + kStep];
  multiplyEntries(columns + tile.firstEntry, values + tile.firstEntry,
                  problem.denseFor<T>(task.copy, 0), count, products);

  int64_t row = tile.firstSegment;
  int64_t first = tile.firstEntry;
  const A *next = products;
  auto takeUpTo = [&](int64_t end) HWY_ATTR {
    int64_t length = end - std::exchange(first, end);
    return reduceInLanes<kStep>(d, std::exchange(next, next + length), length, hn::Zero(d),
                                [](auto a, auto b) HWY_ATTR { return hn::Add(a, b); });
  };
  if (tile.startsWithChunk)
    *static_cast<A *>(task.chunkResult) =
        hn::GetLane(hn::SumOfLanes(d, takeUpTo(std::min<int64_t>(ends[row++], tile.endEntry))));

  const bool isPlain = isPlainSum(problem);
  const int64_t lastRow = tile.endSegment - 1;
  for (int64_t prefetched = first; row <= lastRow; row += kGroup) {
    hn::Vec<Tag<A>> sums[kGroup];
#pragma GCC unroll 4
    for (int k = 0; k < kGroup; ++k)
      sums[k] = takeUpTo(ends[std::min(row + k, lastRow)]);
    if (HWY_LIKELY(isPlain && row + kGroup <= tile.endSegment))
      storeNarrow(sumEach(d, sums), group, result + row);
    else
      finishEach(group, sumEach(d, sums), problem, row,
                 std::min<int64_t>(kGroup, tile.endSegment - row), result);
    for (; prefetched < first; prefetched += 64 / sizeof(T))
      prefetchToSecondLevel(values + count + prefetched);
  }
}

/// Two blocks of 16 bytes, within which shuffles are cheap.
template <class A>
using BandTag = hn::CappedTag<A, 32 / sizeof(A)>;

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

/// The last vector of rows overlaps the one before it if need be.
template <class T>
void multiplyBand(const SpmmProblem &problem, int64_t copy, int64_t firstRow, int64_t rows) {
  constexpr BandTag<Accumulator<T>> d;
  constexpr int64_t kRows = hn::MaxLanes(d);
  constexpr int64_t kEntries = kRows / 2;
  constexpr int64_t kAhead = 2048 / sizeof(T);
  static_assert(kRows <= kShortestBand && kEntries <= kEntriesAfterBand);
  const auto *offsets = problem.pattern.offsets.as<int32_t>() + firstRow;
  const auto *columns = problem.pattern.columns.as<int32_t>() + offsets[0];
  const int64_t length = offsets[1] - offsets[0];
  T *result = problem.resultRow<T>(copy, 0);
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
      finishEach(d, hn::Add(sums[0], sums[1]), problem, firstRow + shift, kRows, result);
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

SpmmKernel spmvKernel(DType dtype) {
  return dispatch<FloatTypes>(dtype, []<class T>() -> SpmmKernel {
    if constexpr (kHasAvx)
      return multiplyTile<T>;
    else
      return nullptr;
  });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sparse_mlir::kernels::cpu {

HWY_EXPORT(spmvKernel);
SpmmKernel vectorSpmvKernel(DType dtype) { return HWY_DYNAMIC_DISPATCH(spmvKernel)(dtype); }

} // namespace sparse_mlir::kernels::cpu
#endif
