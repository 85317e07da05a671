// A block of columns of a result row stays in registers while the row's entries go by.
#include "Kernels/CPU/Core/Prefetch.h"
#include "SparseProducts.h"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Dispatch.h"

#include <utility>

#include "Kernels/CPU/Core/EachTarget.h"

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
      // With so few sums the loop is bound by the latency of addition, so odd entries get their
      // own.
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

/// One block of columns of a run of rows, which all gather from one matrix.
template <class T>
struct Strip {
  int64_t firstRow, endRow;
  int64_t firstEntry, endEntry;
  int64_t prefetchEnd;
  /// Where the block starts in its head, and how wide it is.
  int64_t feature, width;
  /// These point to the block: in entry 0, in row 0, and in the strip's first row.
  const T *values;
  const T *dense;
  T *result;
  /// If not null, the strip is a chunk of one row, whose sums go here.
  Accumulator<T> *chunk;
  bool streams;
};

/// Short rows are common, so the work for each row beside its entries is kept to a minimum.
template <class T, class D, int Vectors, bool kAdds>
void multiplyStrip(const SpmmProblem &problem, const Strip<T> &strip) {
  using Sums = Block<T, D, Vectors, kAdds>;
  using V = hn::Vec<D>;
  constexpr D d;
  const auto *columns = problem.pattern.columns.as<int32_t>();
  const T *values = strip.values;
  const T *dense = strip.dense;
  const int64_t heads = problem.shape.heads;
  const int64_t width = problem.shape.width();
  const int64_t lastOffset = strip.width - Sums::kLanes;
  const int64_t prefetchEnd = strip.prefetchEnd - Sums::kAhead;
  const RowReduction reduction = problem.reduction;
  const bool finishes = reduction == RowReduction::Mean || !problem.epilogue.isEmpty();
  const bool isPlain = !finishes && !strip.streams && !strip.chunk;

  // A chunk ends before its row does.
  const auto chunkEnd = static_cast<int32_t>(strip.endEntry);
  const int32_t *ends =
      strip.chunk ? &chunkEnd : problem.pattern.offsets.as<int32_t>() + strip.firstRow + 1;
  const int32_t *stop = ends + (strip.endRow - strip.firstRow);
  T *result = strip.result;
  for (int64_t end = strip.firstEntry; ends < stop; ++ends, result += width) {
    int64_t first = std::exchange(end, *ends);
    bool startsAtZero = kAdds || (first == end && !strip.chunk);
    Sums sums(lastOffset, reduction, startsAtZero ? 0 : identityOf<Accumulator<T>>(reduction));
    sums.addEntries(columns, values, heads, dense, width, first, end, prefetchEnd);
    if (!isPlain) {
      if (HWY_UNLIKELY(strip.chunk)) {
        sums.forEach([&](V sum, int64_t at) HWY_ATTR { hn::StoreU(sum, d, strip.chunk + at); });
        return;
      }
      if (finishes)
        sums.finish(problem, end - first, strip.feature);
      if (strip.streams) {
        sums.forEach([&](V sum, int64_t at) HWY_ATTR { streamNarrow(sum, d, result + at); });
        continue;
      }
    }
    sums.forEach([&](V sum, int64_t at) HWY_ATTR { storeNarrow(sum, d, result + at); });
  }
}

template <class T>
using StripKernel = void (*)(const SpmmProblem &, const Strip<T> &);

/// Where the strips that start at `row` end. If a row has several blocks they hold few entries, so
/// that what one block gathered is still in the cache for the next.
[[maybe_unused]] int64_t endOfStrips(const SpmmProblem &problem, const Tile &tile, int64_t row,
                                     bool isOneBlock) {
  constexpr int64_t kMostSteps = 16;
  int64_t end = tile.endSegment;
  if (int64_t rows = problem.dense.patternRowsPerMember; problem.dense.rowsPerMember != 0)
    end = std::min(end, (row / rows + 1) * rows);
  if (isOneBlock)
    return end;
  const auto *offsets = problem.pattern.offsets.as<int32_t>();
  int64_t limit = offsets[row] + row + kMostSteps;
  do
    ++row;
  while (row < end && offsets[row + 1] + row < limit);
  return row;
}

/// Covers each head with blocks of one size. If there are several, the last overlaps the one
/// before.
template <class T>
HWY_NOINLINE void multiplyTile(const SpmmProblem &problem, const SpmmTask &task,
                               StripKernel<T> multiply, int64_t widestBlock) {
  const Tile &tile = task.tile;
  const int64_t features = problem.shape.features;
  const int64_t rowBytes = problem.shape.width() * sizeof(T);
  Strip<T> strip{};
  strip.endRow = tile.firstSegment;
  strip.endEntry = tile.firstEntry;
  strip.width = std::min(features, widestBlock);
  strip.streams = features % widestBlock == 0 &&
                  problem.shape.copies * problem.pattern.rowCount * rowBytes >= kStreamingBytes;
  if (needsPrefetch(problem.pattern, tile.firstEntry, tile.endEntry, rowBytes))
    strip.prefetchEnd = problem.pattern.nnz;

  while (strip.endRow < tile.endSegment) {
    int64_t row = strip.firstRow = strip.endRow;
    bool isChunk = tile.startsWithChunk && row == tile.firstSegment;
    strip.endRow =
        isChunk ? row + 1 : endOfStrips(problem, tile, row, strip.width == problem.shape.width());
    strip.firstEntry = strip.endEntry;
    strip.endEntry =
        std::min<int64_t>(problem.pattern.offsets.as<int32_t>()[strip.endRow], tile.endEntry);
    for (int64_t head = 0; head < problem.shape.heads; ++head) {
      for (int64_t done = 0; done < features; done += strip.width) {
        strip.feature = std::min(done, features - strip.width);
        int64_t position = head * features + strip.feature;
        strip.values = problem.values.as<T>() + head;
        strip.dense = problem.denseFor<T>(task.copy, row) + position;
        strip.result = problem.resultRow<T>(task.copy, row) + position;
        strip.chunk =
            isChunk ? static_cast<Accumulator<T> *>(task.chunkResult) + position : nullptr;
        multiply(problem, strip);
      }
    }
  }
  if (strip.streams)
    hwy::FlushStream();
}

template <class T, class D, int Vectors, bool kAdds>
void multiplyRows(const SpmmProblem &problem, const SpmmTask &task) {
  multiplyTile<T>(problem, task, multiplyStrip<T, D, Vectors, kAdds>, Vectors * hn::MaxLanes(D()));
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

/// For plain sums with one feature in each head, as in an MTTKRP: the heads fill the lanes, two
/// vectors at a time. The last vectors overlap those before them if need be.
template <class T, class D>
void multiplyHeads(const SpmmProblem &problem, const SpmmTask &task) {
  constexpr D d;
  constexpr int64_t kLanes = hn::MaxLanes(d);
  const Tile &tile = task.tile;
  const int64_t heads = problem.shape.heads;
  const auto *columns = problem.pattern.columns.as<int32_t>();
  for (int64_t row = tile.firstSegment, end = tile.firstEntry; row < tile.endSegment; ++row) {
    int64_t first = std::exchange(
        end, std::min<int64_t>(problem.pattern.offsets.as<int32_t>()[row + 1], tile.endEntry));
    const T *dense = problem.denseFor<T>(task.copy, row);
    for (int64_t done = 0; done < heads; done += 2 * kLanes) {
      const int64_t at[] = {std::min(done, heads - kLanes),
                            std::min(done + kLanes, heads - kLanes)};
      hn::Vec<D> sums[] = {hn::Zero(d), hn::Zero(d)};
      for (int64_t entry = first; entry < end; ++entry)
        for (int half : {0, 1})
          sums[half] =
              hn::MulAdd(loadWide(d, problem.values.as<T>() + entry * heads + at[half]),
                         loadWide(d, dense + columns[entry] * heads + at[half]), sums[half]);
      for (int half : {0, 1})
        if (tile.startsWithChunk && row == tile.firstSegment)
          hn::StoreU(sums[half], d, static_cast<Accumulator<T> *>(task.chunkResult) + at[half]);
        else
          storeNarrow(sums[half], d, problem.resultRow<T>(task.copy, row) + at[half]);
    }
  }
}

template <class T>
SpmmKernel kernelOfType(const SpmmProblem &problem) {
  if constexpr (kHasAvx && kIsFloat<T>) {
    using Narrow = hn::CappedTag<Accumulator<T>, 4>;
    if (int64_t heads = problem.shape.heads; problem.shape.features == 1 && heads >= 4 &&
                                             problem.reduction == RowReduction::Sum &&
                                             problem.epilogue.isEmpty())
      return heads >= static_cast<int64_t>(hn::MaxLanes(WideTag<T>()))
                 ? multiplyHeads<T, WideTag<T>>
                 : multiplyHeads<T, Narrow>;
    if (adds(problem.reduction))
      return widestKernel<T, true>(problem.shape.features);
    if constexpr (std::is_same_v<T, float>)
      return widestKernel<T, false>(problem.shape.features);
  }
  return nullptr;
}

} // namespace

SpmmKernel vectorSpmmKernel(const SpmmProblem &problem) {
  return dispatch(problem.values.dtype, [&]<class T>() { return kernelOfType<T>(problem); });
}

} // namespace sparse_mlir::kernels::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

SPARSE_CALL_BEST_TARGET(SpmmKernel, vectorSpmmKernel, (const SpmmProblem &problem), (problem))
