// What the attention kernels of all devices share.
//
// A sweep goes over the rows of its `own` side, whose columns point to rows of the `other` side. A
// *place* is the flat index of a (copy, row, head) on either. Each side has *factors*, which make
// the scores (queries or keys), and *payloads*, which are weighted (the result's gradient or the
// values). So the sweep by keys is nearly the sweep by queries with the sides swapped.
#pragma once

#include "Kernels/Common/Core/Summation.h"
#include "sparse-mlir/Kernels/Attention/Attention.h"

#include <limits>

namespace sparse_mlir::kernels {

template <class T>
struct AttentionPass : AttentionSweep {
  using A = Accumulator<T>;
  /// A row's largest score starts here and not at -Inf, so that it can always be subtracted.
  static constexpr A kLowest = std::numeric_limits<A>::lowest();

  struct Side {
    const T *factors;
    const T *payloads;
  };

  /// Takes scratch memory for `chunkCount` partial results of each copy and head.
  AttentionPass(Stream &stream, const AttentionProblem &problem, const AttentionSweep &sweep,
                int64_t chunkCount)
      : AttentionSweep(sweep), problem(problem),
        own{static_cast<const T *>(problem.query), static_cast<const T *>(problem.incoming)},
        other{static_cast<const T *>(problem.key), static_cast<const T *>(problem.value)},
        factor(static_cast<A>(problem.factor)),
        chunks(stream.scratch<A>(problem.copies * chunkCount * problem.heads * chunkWidth())) {
    if (kind == SweepKind::ByKeys)
      std::swap(own, other);
  }

  SPARSE_INLINE int64_t ownPlace(int64_t copy, int64_t row, int64_t head) const {
    return (copy * schedule.segmentCount + row) * problem.heads + head;
  }

  /// The place that column 0 of this row points to.
  SPARSE_INLINE int64_t otherPlace(int64_t copy, int64_t row, int64_t head) const {
    int64_t member = copy * schedule.segmentCount + row;
    member = member < memberRows ? 0 : member / memberRows;
    return member * memberColumns * problem.heads + head;
  }

  /// The index that a weight would have without fusion, by which bias and dropout find it.
  SPARSE_INLINE int64_t weightNumber(int64_t copy, int64_t entry, int64_t head) const {
    if (order.data)
      entry = IndexArray{order}[entry];
    return (copy * schedule.entryCount + entry) * problem.heads + head;
  }

  /// The position of that weight's random number in its stream.
  SPARSE_INLINE uint64_t randomPosition(int64_t copy, int64_t entry, int64_t head) const {
    if (!problem.random.rows)
      return problem.random.first + weightNumber(copy, entry, head);
    if (order.data)
      entry = IndexArray{order}[entry];
    return problem.random.startOf(copy * schedule.entryCount + entry) + head;
  }

  /// A score is this times its raw dot product or sum, plus the biases.
  SPARSE_INLINE A gain(A raw) const { return problem.isAdditive && raw > 0 ? A{1} : factor; }

  SPARSE_INLINE A keyBias(int64_t place) const {
    return widen(static_cast<const T *>(problem.keyBias)[place]);
  }

  SPARSE_INLINE A bias(int64_t weight) const {
    return widen(static_cast<const T *>(problem.bias)[weight]);
  }

  SPARSE_INLINE bool isDropping() const { return problem.isDropping && problem.isDropping->bit; }

  SPARSE_INLINE const QuerySummary<A> &summary(int64_t place) const {
    return static_cast<const QuerySummary<A> *>(problem.summaries)[place];
  }

  /// Stores a row's softmax statistics, and returns the factor for its weighted sum.
  SPARSE_INLINE A finishNormalizer(int64_t place, A largest, A sum, bool stores = true) const {
    A inverse = sum == 0 ? 0 : 1 / sum;
    if (stores)
      static_cast<Normalizer<A> *>(problem.normalizers)[place] = {largest, inverse};
    return inverse;
  }

  /// The size of a chunk's partial result. Forward, that is its weighted sum, largest score and sum
  /// of weights; backward, the factor's gradient, and by keys also the value's and the key bias's.
  SPARSE_INLINE int64_t chunkWidth() const {
    if (kind == SweepKind::Forward)
      return problem.valueFeatures + 2;
    return problem.keyFeatures + (kind == SweepKind::ByKeys ? problem.valueFeatures + 1 : 0);
  }

  SPARSE_INLINE A *chunk(int64_t copy, int64_t tile, int64_t head) const {
    return chunks + ((copy * schedule.tileCount + tile) * problem.heads + head) * chunkWidth();
  }

  /// Combines one element of the `count` chunks of a row, of which `tile` has the first.
  SPARSE_INLINE void finishChunks(int64_t copy, int64_t tile, int64_t count, int64_t head,
                                  int64_t position) const {
    const A *first = chunk(copy, tile, head);
    int64_t place = ownPlace(copy, schedule.cuts[tile].segment, head);
    if (kind == SweepKind::Forward)
      finishResult(first, count, place, position);
    else
      finishGradient(first, count, place, position);
  }

  AttentionProblem problem;
  Side own, other;
  A factor;
  A *chunks;

private:
  SPARSE_INLINE void finishResult(const A *first, int64_t count, int64_t place,
                                  int64_t position) const {
    int64_t features = problem.valueFeatures;
    if (position >= features)
      return;
    int64_t stride = problem.heads * chunkWidth();
    A largest = kLowest;
    for (int64_t index = 0; index < count; ++index)
      largest = std::fmax(largest, first[index * stride + features]);
    Total<A> weighted{}, sum{};
    for (int64_t index = 0; index < count; ++index) {
      const A *part = first + index * stride;
      A share = std::exp(part[features] - largest);
      weighted.add(share * part[position]);
      sum.add(share * part[features + 1]);
    }
    static_cast<T *>(problem.result)[place * features + position] =
        narrow<T>(weighted.value() * finishNormalizer(place, largest, sum.value(), position == 0));
  }

  SPARSE_INLINE void finishGradient(const A *first, int64_t count, int64_t place,
                                    int64_t position) const {
    int64_t stride = problem.heads * chunkWidth();
    A sum = sumInRuns<A>(count, [&](int64_t index) { return first[index * stride + position]; });
    auto store = [&](void *gradient, int64_t width) {
      if (gradient && position >= 0 && position < width)
        static_cast<T *>(gradient)[place * width + position] = narrow<T>(sum);
      position -= width;
    };
    store(factorGradient, problem.keyFeatures);
    store(valueGradient, problem.valueFeatures);
    store(biasGradient, 1);
  }
};

template <class T>
SPARSE_INLINE void storeSummary(const AttentionProblem &problem, int64_t place,
                                Accumulator<T> delta) {
  using A = Accumulator<T>;
  const A *normalizer = static_cast<const A *>(problem.normalizers) + 2 * place;
  A term = problem.isAdditive ? widen(static_cast<const T *>(problem.query)[place]) : 0;
  static_cast<QuerySummary<A> *>(problem.summaries)[place] = {
      {normalizer[0], normalizer[1]}, delta, term};
}

} // namespace sparse_mlir::kernels
