// What the kernels of all devices for attention by rows share.
#pragma once

#include "Kernels/Common/Core/Summation.h"
#include "Sides.h"

namespace sparse_mlir::kernels {

template <class T>
struct AttentionPass : AttentionSweep, AttentionSides<T> {
  using A = Accumulator<T>;
  using AttentionSides<T>::problem;

  /// Takes scratch memory for `chunkCount` partial results of each copy and head.
  AttentionPass(Stream &stream, const AttentionProblem &problem, const AttentionSweep &sweep,
                int64_t chunkCount)
      : AttentionSweep(sweep), AttentionSides<T>(problem, sweep.kind),
        chunks(stream.scratch<A>(problem.copies * chunkCount * problem.heads * chunkWidth())) {}

  SPARSE_INLINE int64_t ownPlace(int64_t copy, int64_t row, int64_t head) const {
    return (copy * schedule.segmentCount + row) * problem.heads + head;
  }

  /// The place that column 0 of this row points to.
  SPARSE_INLINE int64_t otherPlace(int64_t copy, int64_t row, int64_t head) const {
    int64_t member = copy * schedule.segmentCount + row;
    member = member < memberRows ? 0 : member / memberRows;
    return member * memberColumns * problem.heads + head;
  }

  /// The number of the sweep's `entry` that bias and dropout know it by.
  SPARSE_INLINE int64_t entryNumber(int64_t copy, int64_t entry) const {
    return copy * schedule.entryCount + (order.data ? IndexArray{order}[entry] : entry);
  }

  /// A score is this times its raw dot product or sum, plus the biases.
  SPARSE_INLINE A gain(A raw) const { return problem.isAdditive && raw > 0 ? A{1} : this->factor; }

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

  A *chunks;

private:
  SPARSE_INLINE void finishResult(const A *first, int64_t count, int64_t place,
                                  int64_t position) const {
    int64_t features = problem.valueFeatures;
    if (position >= features)
      return;
    int64_t stride = problem.heads * chunkWidth();
    A largest = this->kLowest;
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
