// Sparse times one dense column: all products of a tile first, in a loop that ignores rows, and
// then the sums of the rows, of which the short ones take no branch. To keep memory busy
// throughout, the first part prefetches the next tile's columns and the second its values.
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

/// Lanes that add up to the sum of `count` elements. Reads up to two vectors past them.
template <class A>
HWY_INLINE hn::Vec<Tag<A>> sumInLanes(const A *first, int64_t count) {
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
  for (; count > kStep; count -= kStep, first += kStep)
    sum = hn::Add(sum, hn::Add(hn::LoadU(d, first), hn::LoadU(d, first + kLanes<A>)));
  const Bits *masks = kOnesThenZeros.data() + kStep - count;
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
  const A *next = products;
  auto takeUpTo = [&](int64_t end) HWY_ATTR {
    int64_t length = end - std::exchange(first, end);
    return sumInLanes(std::exchange(next, next + length), length);
  };
  auto total = [&](hn::Vec<Tag<A>> lanes)
                   HWY_ATTR { return hn::GetLane(hn::SumOfLanes(d, lanes)); };
  if (tile.startsWithChunk)
    *static_cast<A *>(task.chunkResult) =
        total(takeUpTo(std::min<int64_t>(ends[row++], tile.endEntry)));

  if (problem.reduction == RowReduction::Sum && problem.epilogue.isEmpty()) {
    int64_t prefetched = first;
    for (; row + kGroup <= tile.endSegment; row += kGroup) {
      hn::Vec<Tag<A>> sums[kGroup];
#pragma GCC unroll 4
      for (int k = 0; k < kGroup; ++k)
        sums[k] = takeUpTo(ends[row + k]);
      storeNarrow(sumEach(d, sums), hn::CappedTag<A, kGroup>(), result + row);
      for (; prefetched < first; prefetched += 64 / sizeof(T))
        prefetchToSecondLevel(values + count + prefetched);
    }
  }
  for (; row < tile.endSegment; ++row)
    result[row] = problem.finish<T>(total(takeUpTo(ends[row])), ends[row] - ends[row - 1], 0);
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
