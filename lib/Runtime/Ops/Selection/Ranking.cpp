// The plans that choose entries by their values.
#include "sparse-mlir/Kernels/Selection/Ranking.h"

#include "Ranges.h"
#include "Runtime/Core/PatternResults.h"
#include "Runtime/Ops/Reduction/Segments.h"
#include "Runtime/Plans/Reindex.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::RankingKernels;

kernels::Scores scoresOf(const Call &call, bool areMagnitudes) {
  const Pattern &pattern = call.pattern(0);
  const Tensor &values = call.tensor(1);
  return {values.array(), pattern.nnz(), denseShapeOf(pattern, values).elements(), areMagnitudes};
}

/// The entries that differ only along `axis`. Lasts until the op ends.
kernels::GroupingView linesAlong(Context &context, const Pattern &pattern, int axis) {
  if (axis == pattern.rank() - 1 &&
      (pattern.hasOffsets() ||
       areFew(static_cast<double>(pattern.rowCount()), static_cast<double>(pattern.nnz()))))
    return {
        pattern.nnz(), pattern.rowCount(), pattern.nnz(), pattern.offsets(context)->array(), {}};
  Ref<Grouping> lines = collapse(context, pattern, {axis}).grouping;
  context.keep(lines);
  return lines->view();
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

SPARSE_RUNTIME_OP(plan_prune) {
  kernels::Scores scores = scoresOf(call, true);
  Selection above = Selection::allocate(call.context(), scores.count);
  call.kernels<RankingKernels>().selectAbove(call.stream(), scores, call.number("threshold"),
                                             above.view().words);
  setResults(call, filter(call.context(), call.pattern(0), above));
}

SPARSE_RUNTIME_OP(plan_top_k) {
  setResults(call, keepBest(call.context(), call.pattern(0), scoresOf(call, call.flag("magnitude")),
                            axisOf(call), call.integer("k")));
}

} // namespace sparse_mlir::runtime
