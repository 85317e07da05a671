#include "Sweeps.h"

#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {

using kernels::SweepKind;
using kernels::TileAttentionKernels;

namespace {

/// One thread, or one block of a GPU, takes a whole strip. A few queries with very many keys, or
/// the reverse, would leave the others idle.
bool hasEnoughStrips(const Pattern &mask, const kernels::AttentionProblem &problem) {
  constexpr int64_t kEnoughRows = 1024, kShortStrip = 1 << 14;
  int64_t queries = mask.shape()[mask.rank() - 2];
  int64_t matrices = problem.copies * problem.heads * (mask.rowCount() / queries);
  auto [fewer, more] = std::minmax({queries, mask.columnCount()});
  return matrices * fewer >= kEnoughRows || more <= kShortStrip;
}

} // namespace

Sweeps::Sweeps(Context &context, Pattern &mask, const kernels::AttentionProblem &problem,
               bool allowsTf32)
    : problem(problem), context_(context), mask_(mask), allowsTf32_(allowsTf32) {
  if (problem.isAdditive || problem.keyFeatures == 0 || !mayHaveTiles(mask) ||
      !hasEnoughStrips(mask, problem))
    return;
  if (const auto *family = context.optionalKernels<TileAttentionKernels>())
    rules_ = family->rules(problem, mask.nnz(), allowsTf32);
  if (mask.ranges().ranges && !rules_.empty())
    tiling_ = findTilesOfRanges(context, mask, false, rules_.front());
  isUnlisted_ = tiling_ != nullptr;
  if (!tiling_)
    tiling_ = findTiles(context, mask, rules_, Cover::All);
}

void Sweeps::prepareTranspose() const {
  if (!isUnlisted_)
    transposeMatrices(context_, mask_);
}

void Sweeps::run(SweepKind kind, Gradients gradients) const {
  if (!tiling_ || !runOnTiles(kind, gradients))
    runByRows(kind, gradients);
}

std::pair<const Pattern &, kernels::Array> Sweeps::oriented(SweepKind kind) const {
  if (kind != SweepKind::ByKeys)
    return {mask_, {}};
  GroupedPattern transposed = transposeMatrices(context_, mask_);
  return {context_.keep(transposed.pattern), context_.keep(transposed.grouping).view().order};
}

bool Sweeps::runOnTiles(SweepKind kind, Gradients gradients) const {
  const Tiling *tiling = tiling_;
  kernels::EntryNumbers entries{mask_.nnz(), mask_.offsets(context_)->array(), {}, {}};
  if (isUnlisted_) {
    entries.ranges = mask_.ranges();
    if (kind == SweepKind::ByKeys)
      tiling = findTilesOfRanges(context_, mask_, true, rules_.front(), INFINITY);
  } else if (kind == SweepKind::ByKeys) {
    auto [transposed, order] = oriented(kind);
    entries.offsets = transposed.offsets(context_)->array();
    entries.order = order;
    tiling = findTiles(context_, transposed, rules_, Cover::All, INFINITY);
  }
  if (tiling)
    context_.kernels<TileAttentionKernels>().run(context_.stream(), problem,
                                                 {kind, tiling->tiles, entries, allowsTf32_,
                                                  gradients.factor, gradients.bias,
                                                  gradients.value});
  return tiling != nullptr;
}

void Sweeps::runByRows(SweepKind kind, Gradients gradients) const {
  auto [pattern, order] = oriented(kind);
  const auto &family = context_.kernels<kernels::AttentionKernels>();
  auto needs = family.needs(problem, pattern.nnz());
  kernels::AttentionSweep sweep{};
  sweep.kind = kind;
  sweep.schedule = scheduleOf(context_, pattern, needs.tileSize);
  if (needs.pieces)
    sweep.pieces = piecesOf(context_, pattern, sweep.schedule,
                            problem.heads * (problem.keyFeatures + problem.valueFeatures) *
                                sizeOf(problem.dtype));
  sweep.columns = pattern.columns(context_)->array();
  sweep.order = order;
  sweep.memberRows = pattern.shape()[pattern.rank() - 2];
  sweep.memberColumns = pattern.columnCount();
  sweep.factorGradient = gradients.factor;
  sweep.biasGradient = gradients.bias;
  sweep.valueGradient = gradients.value;
  family.run(context_.stream(), problem, sweep);
}

} // namespace sparse_mlir::runtime
