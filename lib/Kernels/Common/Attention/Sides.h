// What every sweep of attention shares, by rows or on tiles and on any device.
//
// A sweep goes over the rows of its `own` side, whose columns point to rows of the `other` side. A
// *place* is the flat index of a (copy, row, head) on either. Each side has *factors*, which make
// the scores (queries or keys), and *payloads*, which are weighted (the result's gradient or the
// values). So the sweep by keys is nearly the sweep by queries with the sides swapped.
//
// Bias and dropout find an entry by its number in the pattern itself, counted through all copies.
#pragma once

#include "sparse-mlir/Kernels/Attention/Attention.h"

#include <limits>

namespace sparse_mlir::kernels {

template <class T>
struct AttentionSides {
  using A = Accumulator<T>;
  /// A row's largest score starts here and not at -Inf, so that it can always be subtracted.
  static constexpr A kLowest = std::numeric_limits<A>::lowest();

  struct Side {
    const T *factors;
    const T *payloads;
  };

  AttentionSides(const AttentionProblem &problem, SweepKind kind)
      : problem(problem),
        own{static_cast<const T *>(problem.query), static_cast<const T *>(problem.incoming)},
        other{static_cast<const T *>(problem.key), static_cast<const T *>(problem.value)},
        factor(static_cast<A>(problem.factor)) {
    if (kind == SweepKind::ByKeys)
      std::swap(own, other);
  }

  SPARSE_INLINE A keyBias(int64_t place) const {
    return widen(static_cast<const T *>(problem.keyBias)[place]);
  }
  SPARSE_INLINE A bias(int64_t entry, int64_t head) const {
    return widen(static_cast<const T *>(problem.bias)[entry * problem.heads + head]);
  }

  SPARSE_INLINE bool isDropping() const { return problem.isDropping && problem.isDropping->bit; }
  /// The position of a weight's random number in its stream.
  SPARSE_INLINE uint64_t randomPosition(int64_t entry, int64_t head) const {
    const RandomSource &random = problem.random;
    return (random.rows ? random.startOf(entry) : random.first + entry * problem.heads) + head;
  }
  /// What dropout multiplies a weight by.
  SPARSE_INLINE A kept(int64_t entry, int64_t head) const {
    uint64_t position = randomPosition(entry, head);
    auto words = problem.random.pairAt<uint32_t>(position);
    return problem.dropout(A{1}, position % 2 == 0 ? words.even : words.odd);
  }

  SPARSE_INLINE const QuerySummary<A> &summary(int64_t place) const {
    return static_cast<const QuerySummary<A> *>(problem.summaries)[place];
  }

  AttentionProblem problem;
  Side own, other;
  A factor;
};

} // namespace sparse_mlir::kernels
