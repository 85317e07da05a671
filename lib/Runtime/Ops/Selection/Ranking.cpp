// The plans that choose entries by their values.
#include "sparse-mlir/Kernels/Selection/Ranking.h"

#include "Runtime/Core/PatternResults.h"
#include "Runtime/Ops/Reduction/Segments.h"
#include "Runtime/Plans/Reindex.h"
#include "sparse-mlir/Runtime/Calls/Selection.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::RankingKernels;

kernels::Scores scoresOf(const Pattern &pattern, const Tensor &values, bool areMagnitudes) {
  return {values.array(), pattern.nnz(), denseShapeOf(pattern, values).elements(), areMagnitudes};
}

/// Groups the entries that differ only along `axis`. Valid until the current op ends.
kernels::GroupingView linesAlong(Context &context, const Pattern &pattern, int axis) {
  if (axis == pattern.rank() - 1 &&
      (pattern.hasOffsets() || areFew(pattern.rowCount(), pattern.nnz())))
    return {
        pattern.nnz(), pattern.rowCount(), pattern.nnz(), pattern.offsets(context)->array(), {}};
  return context.keep(collapse(context, pattern, {axis}).grouping).view();
}

PickedPattern keepBest(Context &context, Pattern &pattern, const kernels::Scores &scores, int axis,
                       int64_t k) {
  if (k >= std::min(pattern.nnz(), pattern.shape()[axis]))
    return PickedPattern::inOrder(&pattern);
  if (k == 0)
    return PickedPattern::none(context, pattern.nnz(), pattern.shape());
  kernels::GroupingView lines = linesAlong(context, pattern, axis);
  if (!lines.offsets)
    return PickedPattern::inOrder(&pattern);
  Selection best = Selection::allocate(context, pattern.nnz());
  context.kernels<RankingKernels>().selectBest(context.stream(), scores, lines, k,
                                               best.view().words);
  return filter(context, pattern, best);
}

} // namespace

void execute(const PlanPruneCall &call) {
  kernels::Scores scores = scoresOf(call.pattern(), call.values(), true);
  Selection above = Selection::allocate(call.context(), scores.count);
  call.kernels<RankingKernels>().selectAbove(call.stream(), scores, call.threshold(),
                                             above.view().words);
  setPlanAndResult(call, filter(call.context(), call.pattern(), above));
}

void execute(const PlanTopKCall &call) {
  kernels::Scores scores = scoresOf(call.pattern(), call.values(), call.magnitude());
  setPlanAndResult(call, keepBest(call.context(), call.pattern(), scores, call.axis(), call.k()));
}

} // namespace sparse_mlir::runtime
