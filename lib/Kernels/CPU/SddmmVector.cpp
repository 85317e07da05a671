// Four entries go together, so that their sums do not wait for one another and end in one vector.
#include "SparseProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "SddmmVector.cpp"
#include <hwy/foreach_target.h>

#include "Vector.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int kGroup = 4;

/// Adds halves until `kGroup` lanes are left.
template <class D>
HWY_INLINE auto fold(D /*d*/, hn::Vec<D> sums) {
  if constexpr (hn::MaxLanes(D()) == kGroup) {
    return sums;
  } else {
    hn::Half<D> half;
    return fold(half, hn::Add(hn::LowerHalf(half, sums), hn::UpperHalf(half, sums)));
  }
}

/// The sums of neighbouring lanes: those of `low`, then those of `high`.
template <class D>
HWY_INLINE hn::Vec<D> addPairs(D d, hn::Vec<D> low, hn::Vec<D> high) {
  return hn::Add(hn::ConcatEven(d, high, low), hn::ConcatOdd(d, high, low));
}

/// Adds the products of `features` elements, at least a vector's worth, to each sum.
template <bool kIsOneRow, class D, class T>
HWY_INLINE void addProducts(D d, const T *const (&lhs)[kGroup], const T *const (&rhs)[kGroup],
                            int64_t lhsOffset, int64_t rhsOffset, int64_t features,
                            hn::Vec<D> (&sums)[kGroup]) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  int64_t feature = 0;
  for (; feature + kLanes <= features; feature += kLanes)
#pragma GCC unroll 4
    for (int k = 0; k < kGroup; ++k)
      sums[k] = hn::MulAdd(loadWide(d, lhs[kIsOneRow ? 0 : k] + lhsOffset + feature),
                           loadWide(d, rhs[k] + rhsOffset + feature), sums[k]);
  if (feature == features)
    return;
  // The last vector overlaps the one before it, and leaves the lanes they share alone.
  int64_t last = features - kLanes;
  auto isDone = hn::FirstN(d, feature - last);
#pragma GCC unroll 4
  for (int k = 0; k < kGroup; ++k)
    sums[k] = hn::IfThenElse(isDone, sums[k],
                             hn::MulAdd(loadWide(d, lhs[k] + lhsOffset + last),
                                        loadWide(d, rhs[k] + rhsOffset + last), sums[k]));
}

template <class T, class D>
void multiplyEntries(const SddmmProblem &shared, int64_t firstEntry, int64_t endEntry) {
  constexpr D d;
  constexpr hn::CappedTag<Accumulator<T>, kGroup> group;
  // A copy, so that stores to the result do not make the compiler read it again.
  const SddmmProblem problem = shared;
  const RowShape &shape = problem.shape;
  const auto *rows = problem.pattern.rows.as<int32_t>();
  const auto *columns = problem.pattern.columns.as<int32_t>();
  int64_t rowBytes = shape.width() * sizeof(T);
  int64_t prefetchEnd =
      needsPrefetch(problem.rhs, rowBytes) ? problem.pattern.nnz - kPrefetchDistance : 0;
  constexpr int64_t kMostPrefetchedBytes = 512;

  for (int64_t first = firstEntry; first < endEntry; first += kGroup) {
    const T *lhs[kGroup];
    const T *rhs[kGroup];
#pragma GCC unroll 4
    for (int k = 0; k < kGroup; ++k) {
      int64_t entry = std::min(first + k, endEntry - 1);
      const T *member = problem.rhsRow<T>(0, problem.rhs.firstRowFor(rows[entry]));
      lhs[k] = problem.lhsRow<T>(0, rows[entry]);
      rhs[k] = member + columns[entry] * shape.width();
      if (entry < prefetchEnd)
        prefetchBytes(member + columns[entry + kPrefetchDistance] * shape.width(),
                      std::min(rowBytes, kMostPrefetchedBytes), rowBytes % 64 == 0);
    }
    for (int64_t head = 0; head < shape.heads; ++head) {
      hn::Vec<D> sums[kGroup] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
      for (int64_t copy = 0; copy < shape.copies; ++copy) {
        int64_t lhsOffset = copy * problem.pattern.rowCount * shape.width() + head * shape.features;
        int64_t rhsOffset = copy * problem.rhs.rowCount * shape.width() + head * shape.features;
        if (lhs[0] == lhs[kGroup - 1])
          addProducts<true>(d, lhs, rhs, lhsOffset, rhsOffset, shape.features, sums);
        else
          addProducts<false>(d, lhs, rhs, lhsOffset, rhsOffset, shape.features, sums);
      }
      auto totals = addPairs(group, addPairs(group, fold(d, sums[0]), fold(d, sums[1])),
                             addPairs(group, fold(d, sums[2]), fold(d, sums[3])));
      T *result = problem.result.as<T>() + first * shape.heads + head;
      if (shape.heads == 1 && first + kGroup <= endEntry) {
        storeNarrow(totals, group, result);
        continue;
      }
      T narrowed[kGroup];
      storeNarrow(totals, group, narrowed);
      for (int64_t k = 0; k < std::min<int64_t>(kGroup, endEntry - first); ++k)
        result[k * shape.heads] = narrowed[k];
    }
  }
}

/// The kernel with the widest vector of at most `Lanes` lanes that the features fill.
template <class T, int Lanes = hn::MaxLanes(WideTag<T>())>
SddmmKernel widestKernel(int64_t features) {
  if constexpr (!kHasAvx || Lanes < kGroup)
    return nullptr;
  else
    return features >= Lanes ? multiplyEntries<T, hn::CappedTag<Accumulator<T>, Lanes>>
                             : widestKernel<T, Lanes / 2>(features);
}

} // namespace

SddmmKernel sddmmKernel(const SddmmProblem &problem) {
  if (problem.pattern.indexType() != DType::I32 || !isFloat(problem.result.dtype))
    return nullptr;
  return dispatch<FloatTypes>(problem.result.dtype,
                              [&]<class T>() { return widestKernel<T>(problem.shape.features); });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sparse_mlir::kernels::cpu {

HWY_EXPORT(sddmmKernel);
SddmmKernel vectorKernelFor(const SddmmProblem &problem) {
  return HWY_DYNAMIC_DISPATCH(sddmmKernel)(problem);
}

} // namespace sparse_mlir::kernels::cpu
#endif
