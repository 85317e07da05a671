#pragma once

#include "Kernels/Common/Core/Loops.h"
#include "sparse-mlir/Kernels/Matmul/Winners.h"
#include "sparse-mlir/Support/Dispatch.h"

namespace sparse_mlir::kernels {

template <class A>
SPARSE_INLINE bool beats(RowReduction reduction, A product, A best) {
  if constexpr (std::is_floating_point_v<A>)
    if (std::isnan(product))
      return !std::isnan(best);
  return reduction == RowReduction::Max ? best < product : product < best;
}

/// The winning entry of a row, or -1. `dense` points to one column.
template <class T>
SPARSE_INLINE int64_t winnerOf(const SpmmProblem &problem, int64_t row, int64_t head,
                               const T *dense) {
  IndexArray offsets{problem.pattern.offsets};
  IndexArray columns{problem.pattern.columns};
  const T *values = static_cast<const T *>(problem.values.data) + head;
  int64_t winner = -1;
  Accumulator<T> best{};
  for (int64_t entry = offsets[row], end = offsets[row + 1]; entry < end; ++entry) {
    Accumulator<T> product = widen(values[entry * problem.shape.heads]) *
                             widen(dense[columns[entry] * problem.shape.width()]);
    if (winner < 0 || beats(problem.reduction, product, best)) {
      winner = entry;
      best = product;
    }
  }
  return winner;
}

template <class Loops, class T>
void findWinners(Stream &stream, const SpmmProblem &problem, const Winners &winners) {
  const RowShape shape = problem.shape;
  const PatternView pattern = problem.pattern;
  auto find = [=] SPARSE_DEVICE(int64_t element) {
    int64_t position = element % shape.width();
    int64_t resultRow = element / shape.width();
    int64_t row = resultRow % pattern.rowCount;
    int64_t head = position / shape.features;
    int64_t winner = winnerOf(problem, row, head,
                              problem.denseFor<T>(resultRow / pattern.rowCount, row) + position);
    if (winner < 0) {
      winners.ofValues.set(element, pattern.nnz * shape.heads);
      winners.ofDense.set(element, winners.denseElements);
      return;
    }
    int64_t member = winners.denseMembers[resultRow / problem.dense.patternRowsPerMember];
    int64_t denseRow = member * pattern.columnCount + IndexArray{pattern.columns}[winner];
    winners.ofValues.set(element, winner * shape.heads + head);
    winners.ofDense.set(element, denseRow * shape.width() + position);
  };
  Loops::forEach(stream, shape.copies * pattern.rowCount * shape.width(), find,
                 pattern.nnz / pattern.rowCount + 1);
}

template <class Loops>
struct CommonWinnerKernels final : WinnerKernels {
  void find(Stream &stream, const SpmmProblem &problem, const Winners &winners) const override {
    dispatch<OrderedTypes>(problem.values.dtype,
                           [&]<class T>() { findWinners<Loops, T>(stream, problem, winners); });
  }
};

} // namespace sparse_mlir::kernels
