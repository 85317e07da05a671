// SDDMM on four entries at a time. Their sums are independent, and are finished in one vector.
#include "Kernels/CPU/Core/Prefetch.h"
#include "SparseProducts.h"
#include "sparse-mlir/Support/Dispatch.h"

#include "Kernels/CPU/Core/EachTarget.h"

#include "ProductVectors.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

/// How many entries ahead rows are prefetched.
constexpr int kAhead = 12;

/// Adds the products of `features` elements, at least a vector's worth, to each sum. The rows of
/// the group are at offsets from `lhs` and `rhs`.
template <bool kIsOneRow, class D, class T>
HWY_INLINE void addProducts(D d, const T *lhs, const int64_t (&rows)[kGroup], const T *rhs,
                            const int64_t (&columns)[kGroup], int64_t features,
                            hn::Vec<D> (&sums)[kGroup]) {
  constexpr int64_t kLanes = hn::MaxLanes(D());
  auto sumWith = [&](int k, int64_t feature) HWY_ATTR {
    return hn::MulAdd(loadWide(d, lhs + rows[kIsOneRow ? 0 : k] + feature),
                      loadWide(d, rhs + columns[k] + feature), sums[k]);
  };
  int64_t feature = 0;
#pragma GCC unroll 1
  do {
#pragma GCC unroll 4
    for (int k = 0; k < kGroup; ++k)
      sums[k] = sumWith(k, feature);
    feature += kLanes;
  } while (feature + kLanes <= features);
  if (feature == features)
    return;
  // The last vector overlaps the one before it, and leaves the lanes they share alone.
  auto isDone = hn::FirstN(d, feature + kLanes - features);
#pragma GCC unroll 4
  for (int k = 0; k < kGroup; ++k)
    sums[k] = hn::IfThenElse(isDone, sums[k], sumWith(k, features - kLanes));
}

/// One head of `count` entries, a multiple of `kGroup`, into contiguous `results`. `kIsSimple` is
/// for a problem without batches.
template <class D, bool kIsSimple, class T>
HWY_NOINLINE void multiplyGroups(const SddmmProblem &problem, int64_t head, const int32_t *rows,
                                 const int32_t *columns, int64_t count, int64_t prefetchEnd,
                                 T *results) {
  constexpr D d;
  constexpr hn::CappedTag<Accumulator<T>, kGroup> group;
  const int64_t features = problem.shape.features;
  const int64_t width = problem.shape.width();
  const T *lhs = problem.lhsRow<T>(0, 0) + head * features;
  const T *rhs = problem.rhsRow<T>(0, 0) + head * features;
  for (int64_t first = 0; first < count; first += kGroup) {
    if (first < prefetchEnd)
      for (int k = 0; k < kGroup; ++k)
        prefetchRow(rhs + columns[first + kAhead + k] * width, 0, features * sizeof(T));
    int64_t lhsRows[kGroup];
    int64_t rhsRows[kGroup];
#pragma GCC unroll 4
    for (int k = 0; k < kGroup; ++k) {
      lhsRows[k] = rows[first + k] * width;
      rhsRows[k] =
          (columns[first + k] + (kIsSimple ? 0 : problem.rhs.firstRowFor(rows[first + k]))) * width;
    }
    hn::Vec<D> sums[kGroup] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
    if (kIsSimple && rows[first] == rows[first + kGroup - 1])
      addProducts<true>(d, lhs, lhsRows, rhs, rhsRows, features, sums);
    else
      for (int64_t copy = 0; copy < (kIsSimple ? 1 : problem.shape.copies); ++copy)
        addProducts<false>(d, lhs + copy * problem.pattern.rowCount * width, lhsRows,
                           rhs + copy * problem.rhs.rowCount * width, rhsRows, features, sums);
    storeNarrow(sumEach(d, sums), group, results + first);
  }
}

/// The same, where a lane would add more than a run of products.
template <class D, class T>
HWY_NOINLINE void multiplyLongGroups(const SddmmProblem &problem, int64_t head, const int32_t *rows,
                                     const int32_t *columns, int64_t count, int64_t /*prefetchEnd*/,
                                     T *results) {
  constexpr D d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const RowShape shape = problem.shape;
  for (int64_t first = 0; first < count; first += kGroup) {
    int64_t lhsRows[kGroup];
    int64_t rhsRows[kGroup];
    for (int k = 0; k < kGroup; ++k) {
      lhsRows[k] = rows[first + k] * shape.width();
      rhsRows[k] = (columns[first + k] + problem.rhs.firstRowFor(rows[first + k])) * shape.width();
    }
    Total<Accumulator<T>> totals[kGroup] = {};
    for (int64_t copy = 0; copy < shape.copies; ++copy) {
      for (int64_t done = 0, length = 0; done < shape.features; done += length) {
        // The last run takes along what would not fill a vector.
        length = shape.features - done;
        length = length < (kLongestRun + 1) * kLanes ? length : kLongestRun * kLanes;
        int64_t position = head * shape.features + done;
        hn::Vec<D> sums[kGroup] = {hn::Zero(d), hn::Zero(d), hn::Zero(d), hn::Zero(d)};
        addProducts<false>(d, problem.lhsRow<T>(copy, 0) + position, lhsRows,
                           problem.rhsRow<T>(copy, 0) + position, rhsRows, length, sums);
        for (int k = 0; k < kGroup; ++k)
          totals[k].add(hn::GetLane(hn::SumOfLanes(d, sums[k])));
      }
    }
    for (int k = 0; k < kGroup; ++k)
      results[first + k] = narrow<T>(totals[k].value());
  }
}

template <class T, class D>
void multiplyEntries(const SddmmProblem &problem, int64_t firstEntry, int64_t endEntry) {
  const auto *rows = problem.pattern.rows.as<int32_t>() + firstEntry;
  const auto *columns = problem.pattern.columns.as<int32_t>() + firstEntry;
  int64_t heads = problem.shape.heads;
  int64_t count = endEntry - firstEntry;
  int64_t grouped = count - count % kGroup;
  int64_t prefetchEnd =
      needsPrefetch(problem.pattern, firstEntry, endEntry, problem.shape.width() * sizeof(T))
          ? problem.pattern.nnz - firstEntry - kAhead - kGroup
          : 0;
  bool isSimple = problem.shape.copies == 1 && problem.rhs.rowsPerMember == 0;
  auto multiply = isSimple ? multiplyGroups<D, true, T> : multiplyGroups<D, false, T>;
  if (problem.shape.copies * ceilDiv(problem.shape.features, hn::MaxLanes(D())) > kLongestRun)
    multiply = multiplyLongGroups<D, T>;

  // The last group repeats its last entry.
  int32_t lastRows[kGroup];
  int32_t lastColumns[kGroup];
  for (int k = 0; k < kGroup; ++k) {
    lastRows[k] = rows[std::min(grouped + k, count - 1)];
    lastColumns[k] = columns[std::min(grouped + k, count - 1)];
  }
  T *result = problem.result.as<T>() + firstEntry * heads;
  T ofHead[kLargestSddmmTask + kGroup];
  for (int64_t head = 0; head < heads; ++head) {
    multiply(problem, head, rows, columns, grouped, prefetchEnd, heads == 1 ? result : ofHead);
    if (grouped < count)
      multiply(problem, head, lastRows, lastColumns, kGroup, 0, ofHead + grouped);
    for (int64_t entry = heads == 1 ? grouped : 0; entry < count; ++entry)
      result[entry * heads + head] = ofHead[entry];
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

SddmmKernel vectorSddmmKernel(const SddmmProblem &problem) {
  if (!isFloat(problem.result.dtype))
    return nullptr;
  return dispatch<FloatTypes>(problem.result.dtype,
                              [&]<class T>() { return widestKernel<T>(problem.shape.features); });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_CALL_BEST_TARGET(SddmmKernel, vectorSddmmKernel, (const SddmmProblem &problem), (problem))
