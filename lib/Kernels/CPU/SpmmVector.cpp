// A block of columns of a result row stays in registers while the row's entries go by.
#include "Prefetch.h"
#include "SparseProducts.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Dispatch.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "SpmmVector.cpp"
#include <hwy/foreach_target.h>

#include "ProductVectors.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int kMostVectors = 8;

/// `Vectors` vectors of one row. The last overlaps the one before it if need be, which spares all
/// masks: both compute the same for the columns they share.
template <class T, class D, int Vectors, bool kAdds>
struct Block {
  using V = hn::Vec<D>;
  static constexpr int64_t kLanes = hn::MaxLanes(D());
  static constexpr int64_t kBytes = Vectors * kLanes * sizeof(T);
  static constexpr int64_t kAhead = std::min<int64_t>(prefetchDistance(kBytes), 24);

  V vectors[Vectors];
  int64_t lastOffset;
  RowReduction reduction;

  HWY_INLINE Block(int64_t lastOffset, RowReduction reduction, Accumulator<T> initial)
      : lastOffset(lastOffset), reduction(reduction) {
    forEach([&](V &vector, int64_t) HWY_ATTR { vector = hn::Set(D(), initial); });
  }

  template <class Body>
  HWY_INLINE void forEach(const Body &body) {
#pragma GCC unroll 8
    for (int index = 0; index < Vectors; ++index)
      body(vectors[index], index == Vectors - 1 ? lastOffset : index * kLanes);
  }

  HWY_INLINE void add(const T *value, const T *gathered) {
    V factor = hn::Set(D(), widen(*value));
    forEach([&](V &vector, int64_t offset) HWY_ATTR {
      if constexpr (kAdds) {
        vector = hn::MulAdd(factor, loadWide(D(), gathered + offset), vector);
      } else {
        V product = hn::Mul(factor, loadWide(D(), gathered + offset));
        auto isBetter =
            reduction == RowReduction::Max ? hn::Gt(product, vector) : hn::Lt(product, vector);
        vector = hn::IfThenElse(hn::Or(isBetter, hn::IsNaN(product)), product, vector);
      }
    });
  }

  /// Takes entries `[entry, end)`, and prefetches for those below `prefetchEnd`.
  HWY_INLINE void addEntries(const int32_t *columns, const T *values, int64_t heads, const T *dense,
                             int64_t width, int64_t entry, int64_t end, int64_t prefetchEnd) {
    for (int64_t stop = std::min(end, prefetchEnd); entry < stop; ++entry) {
      prefetchRow(dense + columns[entry + kAhead] * width, 0, kBytes);
      add(values + entry * heads, dense + columns[entry] * width);
    }
    if constexpr (kAdds && Vectors <= 2) {
      // So few sums would each wait for their last addition.
      if (end - entry >= 8) {
        Block odd(lastOffset, reduction, 0);
        for (; entry + 1 < end; entry += 2) {
          add(values + entry * heads, dense + columns[entry] * width);
          odd.add(values + (entry + 1) * heads, dense + columns[entry + 1] * width);
        }
        for (int index = 0; index < Vectors; ++index)
          vectors[index] = hn::Add(vectors[index], odd.vectors[index]);
      }
    }
#pragma GCC unroll 1
    for (; entry < end; ++entry)
      add(values + entry * heads, dense + columns[entry] * width);
  }

  /// `SpmmProblem::finish`, short of rounding.
  HWY_INLINE void finish(const SpmmProblem &problem, int64_t length, int64_t feature) {
    if (reduction == RowReduction::Mean && length > 0)
      forEach([&](V &vector, int64_t) HWY_ATTR {
        vector = hn::Div(vector, hn::Set(D(), static_cast<Accumulator<T>>(length)));
      });
    forEach([&](V &vector, int64_t offset) HWY_ATTR {
      vector = applyEpilogue<T>(D(), problem.epilogue, vector, feature + offset);
    });
  }
};

/// Covers each head with blocks of one size. If there are several, the last overlaps the one
/// before.
template <class T, class D, int Vectors, bool kAdds>
void multiplyRows(const SpmmProblem &problem, const SpmmTask &task) {
  using A = Accumulator<T>;
  using Sums = Block<T, D, Vectors, kAdds>;
  using V = hn::Vec<D>;
  constexpr D d;
  const Tile tile = task.tile;
  const auto *offsets = problem.pattern.offsets.as<int32_t>();
  const auto *columns = problem.pattern.columns.as<int32_t>();
  const T *values = problem.values.as<T>();
  const int64_t heads = problem.shape.heads;
  const int64_t features = problem.shape.features;
  const int64_t width = heads * features;
  const int64_t rowBytes = width * sizeof(T);
  const int64_t blockWidth = std::min(features, Vectors * Sums::kLanes);
  const bool finishes = problem.reduction == RowReduction::Mean || !problem.epilogue.isEmpty();
  const bool streams =
      features % (Vectors * Sums::kLanes) == 0 &&
      problem.shape.copies * problem.pattern.rowCount * rowBytes >= kStreamingBytes;
  const int64_t prefetchEnd =
      needsPrefetch(problem.pattern, tile.firstEntry, tile.endEntry, rowBytes)
          ? problem.pattern.nnz - Sums::kAhead
          : 0;
  const int64_t chunkRow = tile.startsWithChunk ? tile.firstSegment : -1;
  const T *dense = problem.denseFor<T>(task.copy, 0);
  T *result = problem.resultRow<T>(task.copy, tile.firstSegment);

  int64_t first = tile.firstEntry;
  for (int64_t row = tile.firstSegment; row < tile.endSegment; ++row, result += width) {
    int64_t end = std::min<int64_t>(offsets[row + 1], tile.endEntry);
    if (HWY_UNLIKELY(problem.dense.rowsPerMember != 0))
      dense = problem.denseFor<T>(task.copy, row);
    A initial = kAdds || (first == end && row != chunkRow) ? 0 : identityOf<A>(problem.reduction);
    int64_t head = 0;
    int64_t feature = 0;
    do {
      int64_t position = head * features + feature;
      Sums sums(blockWidth - Sums::kLanes, problem.reduction, initial);
      sums.addEntries(columns, values + head, heads, dense + position, width, first, end,
                      prefetchEnd);
      if (HWY_UNLIKELY(row == chunkRow)) {
        sums.forEach([&](V sum, int64_t offset) HWY_ATTR {
          hn::StoreU(sum, d, static_cast<A *>(task.chunkResult) + position + offset);
        });
      } else {
        if (finishes)
          sums.finish(problem, end - first, feature);
        if (streams)
          sums.forEach([&](V sum, int64_t offset)
                           HWY_ATTR { streamNarrow(sum, d, result + position + offset); });
        else
          sums.forEach([&](V sum, int64_t offset)
                           HWY_ATTR { storeNarrow(sum, d, result + position + offset); });
      }
      bool endsHead = feature + blockWidth == features;
      head += endsHead ? 1 : 0;
      feature = endsHead ? 0 : std::min(feature + blockWidth, features - blockWidth);
    } while (HWY_UNLIKELY(head < heads));
    first = end;
  }
  if (streams)
    hwy::FlushStream();
}

template <class T, class D, int MostVectors, bool kAdds>
SpmmKernel kernelOfVectors(int64_t vectors) {
  if constexpr (MostVectors > 1)
    if (vectors < MostVectors)
      return kernelOfVectors<T, D, MostVectors - 1, kAdds>(vectors);
  return multiplyRows<T, D, MostVectors, kAdds>;
}

/// The kernel with the widest vector of at most `Lanes` lanes that the features fill.
template <class T, bool kAdds, int Lanes = hn::MaxLanes(WideTag<T>())>
SpmmKernel widestKernel(int64_t features) {
  constexpr bool kIsWidest = Lanes == hn::MaxLanes(WideTag<T>());
  constexpr int kMost = !kIsWidest ? 2 : kMostVectors / (kAdds ? 1 : 2);
  if (features >= Lanes) {
    int64_t vectors = ceilDiv(features, Lanes);
    return kernelOfVectors<T, hn::CappedTag<Accumulator<T>, Lanes>, kMost, kAdds>(
        ceilDiv(vectors, ceilDiv(vectors, kMost)));
  }
  if constexpr (Lanes > (std::is_same_v<T, float> && kAdds ? 1 : 4))
    return widestKernel<T, kAdds, Lanes / 2>(features);
  return nullptr;
}

template <class T>
SpmmKernel kernelOfType(const SpmmProblem &problem) {
  if constexpr (kHasAvx && kIsFloat<T>) {
    if (adds(problem.reduction))
      return widestKernel<T, true>(problem.shape.features);
    if constexpr (std::is_same_v<T, float>)
      return widestKernel<T, false>(problem.shape.features);
  }
  return nullptr;
}

} // namespace

SpmmKernel spmmKernel(const SpmmProblem &problem) {
  return dispatch(problem.values.dtype, [&]<class T>() { return kernelOfType<T>(problem); });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sparse_mlir::kernels::cpu {

HWY_EXPORT(spmmKernel);
SpmmKernel vectorSpmmKernel(const SpmmProblem &problem) {
  return HWY_DYNAMIC_DISPATCH(spmmKernel)(problem);
}

} // namespace sparse_mlir::kernels::cpu
#endif
