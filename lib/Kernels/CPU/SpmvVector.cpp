// Sparse times one dense column: all products of a tile first, in a loop that ignores rows, and
// then the sums of the rows, of which the short ones take no branch.
#include "SparseProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <array>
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

/// Gather instructions are no faster than these loads, and on some processors much slower.
template <class T, class A>
HWY_INLINE void multiplyEntries(const int32_t *columns, const T *values, const T *vector,
                                int64_t count, A *products) {
  Tag<A> d;
  int64_t entry = 0;
  for (; entry + kLanes<A> <= count; entry += kLanes<A>) {
    T gathered[kLanes<A>];
#pragma GCC unroll 8
    for (int lane = 0; lane < kLanes<A>; ++lane)
      gathered[lane] = vector[columns[entry + lane]];
    hn::Store(hn::Mul(loadWide(d, values + entry), loadWide(d, gathered)), d, products + entry);
  }
  for (; entry < count; ++entry)
    products[entry] = widen(values[entry]) * widen(vector[columns[entry]]);
}

/// Lanes that add up to the sum of `[first, end)`. Reads up to two vectors past the end.
template <class A>
HWY_INLINE hn::Vec<Tag<A>> sumInLanes(const A *first, const A *end) {
  constexpr int kStep = 2 * kLanes<A>;
  using Bits = hwy::MakeUnsigned<A>;
  static constexpr auto kOnesThenZeros = [] {
    std::array<Bits, 2 * kStep> bits{};
    std::fill_n(bits.begin(), kStep, ~Bits{0});
    return bits;
  }();
  Tag<A> d;
  auto sum = hn::Zero(d);
#pragma GCC unroll 1
  for (; first + kStep < end; first += kStep)
    sum = hn::Add(sum, hn::Add(hn::LoadU(d, first), hn::LoadU(d, first + kLanes<A>)));
  const Bits *masks = kOnesThenZeros.data() + kStep - (end - first);
  auto rest = [&](int offset) HWY_ATTR {
    return hn::And(hn::LoadU(d, first + offset),
                   hn::BitCast(d, hn::LoadU(hn::RebindToUnsigned<Tag<A>>(), masks + offset)));
  };
  return hn::Add(sum, hn::Add(rest(0), rest(kLanes<A>)));
}

template <class T>
void multiplyTile(const SpmmProblem &problem, const SpmmTask &task) {
  using A = Accumulator<T>;
  Tag<A> d;
  const Tile tile = task.tile;
  const auto *ends = problem.pattern.offsets.as<int32_t>() + 1;
  const auto *columns = problem.pattern.columns.as<int32_t>();
  const T *values = problem.values.as<T>();
  T *result = problem.resultRow<T>(task.copy, 0);
  int64_t count = tile.endEntry - tile.firstEntry;
  HWY_ALIGN A products[2 * kLargestSpmmTile + 2 * kLanes<A>];
  multiplyEntries(columns + tile.firstEntry, values + tile.firstEntry,
                  problem.denseFor<T>(task.copy, 0), count, products);
  std::fill_n(products + count, 2 * kLanes<A>, 0);

  int64_t row = tile.firstSegment;
  int64_t first = tile.firstEntry;
  auto takeUpTo = [&](int64_t end) HWY_ATTR {
    return sumInLanes(products + (std::exchange(first, end) - tile.firstEntry),
                      products + (end - tile.firstEntry));
  };
  if (tile.startsWithChunk)
    *static_cast<A *>(task.chunkResult) =
        hn::GetLane(hn::SumOfLanes(d, takeUpTo(std::min<int64_t>(ends[row++], tile.endEntry))));

  bool finishes = problem.reduction == RowReduction::Mean || !problem.epilogue.isEmpty();
  hn::CappedTag<A, kGroup> group;
  for (int64_t prefetched = tile.endEntry; row < tile.endSegment; row += kGroup) {
    // Asking for the next tile keeps memory busy during the sums.
    for (; prefetched < first + count; prefetched += 64 / sizeof(A)) {
      __builtin_prefetch(columns + prefetched);
      __builtin_prefetch(values + prefetched);
    }
    hn::Vec<Tag<A>> sums[kGroup];
#pragma GCC unroll 4
    for (int k = 0; k < kGroup; ++k)
      sums[k] = takeUpTo(ends[std::min(row + k, tile.endSegment - 1)]);
    if (!finishes && row + kGroup <= tile.endSegment) {
      storeNarrow(sumEach(d, sums), group, result + row);
      continue;
    }
    A totals[kGroup];
    hn::StoreU(sumEach(d, sums), group, totals);
    for (int64_t k = 0; k < std::min<int64_t>(kGroup, tile.endSegment - row); ++k)
      result[row + k] = problem.finish<T>(totals[k], ends[row + k] - ends[row + k - 1], 0);
  }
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
