// A block of columns of a result row stays in registers while the row's entries go by.
#include "SparseProducts.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "SpmmVector.cpp"
#include <hwy/foreach_target.h>

#include "VectorEpilogue.h"

HWY_BEFORE_NAMESPACE();
namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE {
namespace {

constexpr int kMostVectors = 8;

/// Columns of one head, in whole vectors. The last vector overlaps the one before it if need be,
/// which spares all masks: both compute the same for the columns they share.
struct Block {
  int64_t head;
  int64_t firstFeature;
  /// From `firstFeature` to the last vector.
  int64_t lastOffset;
};

template <bool kAdds, class V>
HWY_INLINE V accumulate(RowReduction reduction, V combined, V value, V gathered) {
  if constexpr (kAdds) {
    return hn::MulAdd(value, gathered, combined);
  } else {
    V product = hn::Mul(value, gathered);
    auto isBetter =
        reduction == RowReduction::Max ? hn::Gt(product, combined) : hn::Lt(product, combined);
    return hn::IfThenElse(hn::Or(isBetter, hn::IsNaN(product)), product, combined);
  }
}

template <class T, class D, int Vectors, bool kAdds>
void multiplyBlock(const SpmmProblem &shared, const SpmmTask &task, Block block) {
  using A = Accumulator<T>;
  constexpr D d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  // Copies, so that stores to the result do not make the compiler read them again.
  const SpmmProblem problem = shared;
  const Tile tile = task.tile;
  const auto *offsets = problem.pattern.offsets.as<int32_t>();
  const auto *columns = problem.pattern.columns.as<int32_t>();
  const T *values = problem.values.as<T>() + block.head;
  int64_t width = problem.shape.width();
  int64_t position = block.head * problem.shape.features + block.firstFeature;
  int64_t rowBytes = width * sizeof(T);
  bool isAligned = (rowBytes | position * sizeof(T)) % 64 == 0;
  bool streams = isAligned && (block.lastOffset + kLanes) * sizeof(T) % 64 == 0 &&
                 problem.shape.copies * problem.pattern.rowCount * rowBytes >= kStreamingBytes;
  int64_t prefetchEnd =
      needsPrefetch(problem.dense, rowBytes) ? problem.pattern.nnz - kPrefetchDistance : 0;
  auto offsetOf = [&](int vector) {
    return vector == Vectors - 1 ? block.lastOffset : vector * kLanes;
  };

  int64_t first = tile.firstEntry;
  for (int64_t row = tile.firstSegment; row < tile.endSegment; ++row) {
    int64_t end = std::min<int64_t>(offsets[row + 1], tile.endEntry);
    const T *dense = problem.denseFor<T>(task.copy, row) + position;
    bool isChunk = row == tile.firstSegment && tile.startsWithChunk;
    hn::Vec<D> combined[Vectors];
#pragma GCC unroll 8
    for (auto &vector : combined)
      vector =
          hn::Set(d, kAdds || (first == end && !isChunk) ? 0 : identityOf<A>(problem.reduction));

    for (int64_t entry = first; entry < end; ++entry) {
      if (entry < prefetchEnd)
        prefetchBytes(dense + columns[entry + kPrefetchDistance] * width,
                      Vectors * kLanes * sizeof(T), isAligned);
      auto value = hn::Set(d, widen(values[entry * problem.shape.heads]));
      const T *gathered = dense + columns[entry] * width;
#pragma GCC unroll 8
      for (int vector = 0; vector < Vectors; ++vector)
        combined[vector] = accumulate<kAdds>(problem.reduction, combined[vector], value,
                                             loadWide(d, gathered + offsetOf(vector)));
    }

    T *result = problem.resultRow<T>(task.copy, row) + position;
#pragma GCC unroll 8
    for (int vector = 0; vector < Vectors; ++vector) {
      auto finished = combined[vector];
      if (HWY_UNLIKELY(isChunk)) {
        hn::StoreU(finished, d, static_cast<A *>(task.chunkResult) + position + offsetOf(vector));
        continue;
      }
      if (problem.reduction == RowReduction::Mean && end > first)
        finished = hn::Div(finished, hn::Set(d, static_cast<A>(end - first)));
      finished =
          applyEpilogue<T>(d, problem.epilogue, finished, block.firstFeature + offsetOf(vector));
      if (streams)
        streamNarrow(finished, d, result + offsetOf(vector));
      else
        storeNarrow(finished, d, result + offsetOf(vector));
    }
    first = end;
  }
  if (streams)
    hwy::FlushStream();
}

/// For features that fill at least one vector of `D`, and if `MostVectors` is 2, at most two.
template <class T, class D, int MostVectors, bool kAdds>
void multiplyInBlocks(const SpmmProblem &problem, const SpmmTask &task) {
  static constexpr auto kKernels = []<int... Less>(std::integer_sequence<int, Less...>) {
    return std::array{multiplyBlock<T, D, Less + 1, kAdds>...};
  }(std::make_integer_sequence<int, MostVectors>());
  constexpr int64_t kLanes = hn::MaxLanes(D());
  int64_t features = problem.shape.features;
  for (int64_t head = 0; head < problem.shape.heads; ++head) {
    for (int64_t feature = 0; feature < features;) {
      int64_t left = ceilDiv(features - feature, kLanes);
      int64_t vectors = ceilDiv(left, ceilDiv(left, MostVectors));
      int64_t end = std::min(feature + vectors * kLanes, features);
      kKernels[vectors - 1](problem, task, {head, feature, end - kLanes - feature});
      feature = end;
    }
  }
}

/// For one dense column: all products of the tile first, in a loop that ignores rows, and then the
/// sums of the rows, of which the short ones take no branch.
template <class T>
void multiplyVector(const SpmmProblem &shared, const SpmmTask &task) {
  using A = Accumulator<T>;
  constexpr hn::CappedTag<A, 8> d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const SpmmProblem problem = shared;
  const Tile tile = task.tile;
  const auto *offsets = problem.pattern.offsets.as<int32_t>();
  const auto *columns = problem.pattern.columns.as<int32_t>() + tile.firstEntry;
  const T *values = problem.values.as<T>() + tile.firstEntry;
  const T *vector = problem.denseFor<T>(task.copy, 0);
  T *result = problem.resultRow<T>(task.copy, 0);

  HWY_ALIGN A products[2 * kLargestSpmmTile + 2 * kLanes];
  int64_t count = tile.endEntry - tile.firstEntry;
  int64_t entry = 0;
  for (; entry + kLanes <= count; entry += kLanes) {
    T gathered[kLanes];
#pragma GCC unroll 8
    for (int64_t lane = 0; lane < kLanes; ++lane)
      gathered[lane] = vector[columns[entry + lane]];
    hn::Store(hn::Mul(loadWide(d, values + entry), loadWide(d, gathered)), d, products + entry);
  }
  for (; entry < count; ++entry)
    products[entry] = widen(values[entry]) * widen(vector[columns[entry]]);
  std::fill_n(products + count, 2 * kLanes, 0);

  int64_t first = 0;
  for (int64_t row = tile.firstSegment; row < tile.endSegment; ++row) {
    int64_t end = std::min<int64_t>(offsets[row + 1] - tile.firstEntry, count);
    auto low = hn::Zero(d);
    auto high = hn::Zero(d);
    for (entry = first; entry + 2 * kLanes < end; entry += 2 * kLanes) {
      low = hn::Add(low, hn::LoadU(d, products + entry));
      high = hn::Add(high, hn::LoadU(d, products + entry + kLanes));
    }
    auto left = hn::Set(d, static_cast<A>(end - entry));
    low = hn::Add(low,
                  hn::IfThenElseZero(hn::Lt(hn::Iota(d, 0), left), hn::LoadU(d, products + entry)));
    high = hn::Add(high, hn::IfThenElseZero(hn::Lt(hn::Iota(d, kLanes), left),
                                            hn::LoadU(d, products + entry + kLanes)));
    A sum = hn::GetLane(hn::SumOfLanes(d, hn::Add(low, high)));
    if (HWY_UNLIKELY(row == tile.firstSegment && tile.startsWithChunk))
      *static_cast<A *>(task.chunkResult) = sum;
    else
      result[row] = problem.finish<T>(sum, end - first, 0);
    first = end;
  }
}

/// The kernel with the widest vector of at most `Lanes` lanes that the features fill.
template <class T, bool kAdds, int Lanes = hn::MaxLanes(WideTag<T>())>
SpmmKernel widestKernel(int64_t features) {
  constexpr bool kIsWidest = Lanes == hn::MaxLanes(WideTag<T>());
  if (features >= Lanes)
    return multiplyInBlocks < T, hn::CappedTag<Accumulator<T>, Lanes>, kIsWidest ? kMostVectors : 2,
           kAdds > ;
  if constexpr (Lanes > (std::is_same_v<T, float> && kAdds ? 1 : 4))
    return widestKernel<T, kAdds, Lanes / 2>(features);
  return nullptr;
}

template <class T>
SpmmKernel kernelOfType(const SpmmProblem &problem) {
  if constexpr (kHasAvx && kIsFloat<T>) {
    if (adds(problem.reduction) && problem.shape.width() == 1 && problem.dense.rowsPerMember == 0)
      return multiplyVector<T>;
    if (adds(problem.reduction))
      return widestKernel<T, true>(problem.shape.features);
    if constexpr (std::is_same_v<T, float>)
      return widestKernel<T, false>(problem.shape.features);
  }
  return nullptr;
}

} // namespace

SpmmKernel spmmKernel(const SpmmProblem &problem) {
  if (problem.pattern.indexType() != DType::I32)
    return nullptr;
  return dispatch(problem.values.dtype, [&]<class T>() { return kernelOfType<T>(problem); });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace sparse_mlir::kernels::cpu {

HWY_EXPORT(spmmKernel);
SpmmKernel vectorKernelFor(const SpmmProblem &problem) {
  return HWY_DYNAMIC_DISPATCH(spmmKernel)(problem);
}

} // namespace sparse_mlir::kernels::cpu
#endif
