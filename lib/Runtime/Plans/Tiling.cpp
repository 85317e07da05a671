#include "Tiling.h"

#include "PatternArrays.h"
#include "Runtime/Core/SizeChecks.h"
#include "sparse-mlir/Kernels/Tiles/Tiling.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"
#include "sparse-mlir/Support/Environment.h"
#include "sparse-mlir/Support/Optimizations.h"

#include <numeric>
#include <ranges>

namespace sparse_mlir::runtime {
namespace {

using kernels::kTileColumns;
using kernels::Strips;
using kernels::TileRule;
using kernels::TilingKernels;

/// Null if a capture would have to build it.
template <class Made, class Build>
Made *cachedUnlessCaptured(Context &context, const PlanKey &key, const Build &build) {
  if (!context.isCaptured())
    return &context.keep(context.plans().get<Made>(key, build));
  Ref<Structure> found = context.plans().find(key);
  return found ? &static_cast<Made &>(context.keep(found)) : nullptr;
}

/// Tests lower the costs, so that small patterns reach every kernel however those are tuned.
TileRule discounted(TileRule rule) {
  static const double share = isEnabled("SPARSE_CHEAP_TILES") ? 0.4 : 1;
  rule.columnCost *= share;
  return rule;
}

Strips stripsOf(const Pattern &pattern, int64_t height) {
  return {batchOf(pattern.shape()).elements(), pattern.shape()[pattern.rank() - 2],
          pattern.columnCount(), height};
}

/// For some entries, how many rows of the entry's strip store its column. These rows share the cost
/// of that column.
struct ColumnSample final : Plan {
  int64_t bytes() const override { return 0; }

  /// For a rule of another height, if its tiles are as full as these.
  double cost(TileRule rule, Cover cover) const {
    double columnCost = rule.columnCost * height / rule.height, sum = 0;
    for (int rows : sharingRows)
      sum += cover == Cover::All ? columnCost / rows : std::min(1.0, columnCost / rows);
    return sum / static_cast<double>(sharingRows.size());
  }

  int height = 0;
  std::vector<int> sharingRows;
};

const ColumnSample *sampleOf(Context &context, const Pattern &pattern, int height) {
  return cachedUnlessCaptured<ColumnSample>(
      context, {"column sample", &pattern, nullptr, {height}}, [&] {
        constexpr int64_t kEntriesPerSample = 8192;
        int64_t count = std::clamp<int64_t>(pattern.nnz() / kEntriesPerSample, 16, 256);
        Ref<Tensor> found = context.allocate(DType::UI8, {count, height});
        context.kernels<TilingKernels>().sampleColumns(
            context.stream(), pattern.withOffsets(context), stripsOf(pattern, height), count,
            found->array().as<uint8_t>());
        std::vector<uint8_t> isStored(found->elements());
        found->download(context, isStored.data());
        auto sample = make<ColumnSample>();
        sample->height = height;
        for (auto first = isStored.begin(); first < isStored.end(); first += height)
          sample->sharingRows.push_back(std::accumulate(first, first + height, 0));
        return sample;
      });
}

GroupedPattern remainderOf(Context &context, const Pattern &pattern,
                           const kernels::DenseTiles &tiles, int64_t nnz) {
  auto arrays = PatternArrays::allocate(context, pattern.shape(), nnz, pattern.indexType(), true);
  Ref<Tensor> order = context.allocate(pattern.indexType(), {nnz});
  context.kernels<TilingKernels>().listRemainder(context.stream(), pattern.withOffsets(context),
                                                 tiles, arrays.view(), order->array());
  return {make<Grouping>(Shape{pattern.nnz()}, nnz, nnz, Ref<Tensor>(), order), arrays.finish()};
}

/// Of tiles with so many columns, and `left` entries outside them.
double costOf(const Pattern &pattern, int64_t columns, double columnCost, int64_t left = 0) {
  return (static_cast<double>(columns) * columnCost + static_cast<double>(left)) /
         static_cast<double>(pattern.nnz());
}

/// In sixteenths, so that it can be part of a key.
int64_t sixteenths(double cost) { return std::llround(16 * cost); }

Ref<Tiling> buildTiling(Context &context, const Pattern &pattern, TileRule rule, Cover cover) {
  double columnCost = static_cast<double>(sixteenths(rule.columnCost)) / 16;
  kernels::TileDemand demand{0, INT64_MAX};
  if (cover == Cover::Gainful)
    demand = {columnCost, rule.widestStrip};

  const auto &family = context.kernels<TilingKernels>();
  auto tiling = make<Tiling>();
  kernels::DenseTiles &tiles = tiling->tiles;
  tiles.strips = stripsOf(pattern, rule.height);
  tiles.firstTiles = tiling->arrays.allocate<int64_t>(context, tiles.strips.count() + 1);
  kernels::PatternView view = pattern.withOffsets(context);
  kernels::TileTotals totals = family.countTiles(context.stream(), view, demand, tiles);
  int64_t left = pattern.nnz() - totals.entries;
  tiling->columns = totals.columns;
  if (totals.tiles > INT32_MAX ||
      (cover == Cover::Gainful &&
       costOf(pattern, totals.columns, columnCost, left) >= kHighestCost))
    return make<Tiling>();

  tiles.count = totals.tiles;
  tiles.tiles = tiling->arrays.allocate<kernels::DenseTile>(context, tiles.count);
  tiles.masks = tiling->arrays.zeros<uint64_t>(context, tiles.count * rule.height);
  tiles.columns = tiling->arrays.allocate<int32_t>(context, tiles.count * kTileColumns);
  tiles.ranks = tiling->arrays.allocate<int32_t>(context, tiles.count * rule.height);
  family.fillTiles(context.stream(), view, tiles);
  if (left > 0)
    tiling->remainder = remainderOf(context, pattern, tiles, left);
  return tiling;
}

/// The pattern of the squares in which a pattern of ranges has entries.
Ref<Pattern> buildBlocks(Context &context, const Pattern &pattern) {
  const auto &family = context.kernels<TilingKernels>();
  Strips strips = stripsOf(pattern, kTileColumns);
  Ref<Tensor> offsets = context.allocate(DType::I64, {strips.count() + 1});
  auto *counted = offsets->array().as<int64_t>();
  family.countBlocks(context.stream(), pattern.ranges(), strips, counted);
  int64_t count = context.stream().read(counted + strips.count());
  Shape shape = batchOf(pattern.shape()) +
                Shape{strips.perMember(), ceilDiv(strips.memberColumns, kTileColumns)};
  DType type = indexTypeFor(context, shape, count);
  PatternArrays blocks{
      shape, withIndexType(context, *offsets, type), {}, context.allocate(type, {count})};
  family.listBlocks(context.stream(), pattern.ranges(), strips, counted, blocks.columns->array());
  return blocks.finish();
}

Ref<Tiling> describeBlocks(Context &context, const Pattern &pattern, Pattern &blocks,
                           bool transposed) {
  const auto &family = context.kernels<TilingKernels>();
  Strips strips = stripsOf(pattern, kTileColumns);
  Ref<Pattern> oriented = &blocks;
  if (transposed) {
    oriented = transposeMatrices(context, blocks).pattern;
    std::swap(strips.memberRows, strips.memberColumns);
  }
  kernels::RangeBlocks all{pattern.ranges(), transposed, strips, oriented->withOffsets(context)};
  all.blocks.rows = oriented->rows(context)->array();
  Selection partial = Selection::allocate(context, blocks.nnz());
  family.selectPartial(context.stream(), all, partial.view().words);
  partial.readCount(context);

  auto tiling = make<Tiling>();
  kernels::DenseTiles &tiles = tiling->tiles;
  tiles.strips = strips;
  tiles.count = blocks.nnz();
  tiles.firstTiles = tiling->arrays.allocate<int64_t>(context, strips.count() + 1);
  tiles.tiles = tiling->arrays.allocate<kernels::DenseTile>(context, tiles.count);
  tiles.masks = tiling->arrays.allocate<uint64_t>(context, partial.count * kTileColumns);
  family.describeBlocks(context.stream(), all, partial.view(), tiles);
  return tiling;
}

} // namespace

bool mayHaveTiles(const Pattern &pattern) {
  constexpr int64_t kFewestEntries = 1 << 12, kShortestRows = 16;
  static const bool isOff = isDisabled("tiles");
  return pattern.nnz() >= kFewestEntries && pattern.nnz() / kShortestRows >= pattern.rowCount() &&
         !isOff && !pattern.isUnsorted() &&
         std::max(pattern.rowCount(), batchOf(pattern.shape()).elements() * pattern.columnCount()) <
             INT32_MAX - kTileColumns;
}

const Tiling *findTiles(Context &context, const Pattern &pattern, const kernels::TileRules &rules,
                        Cover cover, double limit) {
  std::optional<TileRule> best;
  double least = limit;
  const ColumnSample *sample = nullptr;
  for (TileRule rule : std::views::reverse(rules) | std::views::transform(discounted)) {
    // Taller tiles are seldom fuller, so the last sample often spares the next.
    if ((sample ? sample->cost(rule, cover) : rule.columnCost / rule.height) >= least)
      continue;
    sample = sampleOf(context, pattern, rule.height);
    if (!sample)
      return nullptr;
    if (double cost = sample->cost(rule, cover); cost < least) {
      least = cost;
      best = rule;
    }
  }
  if (!best)
    return nullptr;
  // Tiles that cover all strips do not depend on the cost of a column.
  PlanKey key{"tiling", &pattern, nullptr, {best->height}};
  if (cover == Cover::Gainful)
    key.parameters = {best->height, sixteenths(best->columnCost), best->widestStrip};
  const Tiling *tiling = cachedUnlessCaptured<Tiling>(
      context, key, [&] { return buildTiling(context, pattern, *best, cover); });
  if (!tiling || tiling->tiles.count == 0)
    return nullptr;
  int64_t left = tiling->remainder.pattern ? tiling->remainder.pattern->nnz() : 0;
  return costOf(pattern, tiling->columns, best->columnCost, left) < limit ? tiling : nullptr;
}

const Tiling *findTilesOfRanges(Context &context, const Pattern &pattern, bool transposed,
                                TileRule rule, double limit) {
  auto *blocks = cachedUnlessCaptured<Pattern>(context, {"blocks", &pattern},
                                               [&] { return buildBlocks(context, pattern); });
  if (!blocks || blocks->nnz() > INT32_MAX ||
      costOf(pattern, blocks->nnz() * kTileColumns, discounted(rule).columnCost) >= limit)
    return nullptr;
  return cachedUnlessCaptured<Tiling>(
      context, {"tiling of ranges", &pattern, nullptr, {transposed}},
      [&] { return describeBlocks(context, pattern, *blocks, transposed); });
}

const kernels::SelectionWord *storedPositions(Context &context, const Pattern &pattern) {
  using kernels::SelectionWord;
  Ref<Tensor> words = derived(context, {"stored positions", &pattern}, [&] {
    int64_t count = ceilDiv(pattern.shape().elements(), kernels::kWordBits);
    Ref<Tensor> made = context.allocate(DType::UI8, {count, sizeof(SelectionWord)});
    context.kernels<kernels::DenseProductKernels>().selectEntries(
        context.stream(), pattern.withOffsets(context), made->array().as<SelectionWord>());
    return made;
  });
  return words->array().as<SelectionWord>();
}

std::optional<kernels::TwoOfFourPlan> findTwoOfFour(Context &context, const Pattern &pattern,
                                                    const kernels::ProductKind &kind,
                                                    double limit) {
  using Counted = ViewPlan<kernels::Surplus>;
  const auto *product = context.optionalKernels<kernels::TwoOfFourKernels>();
  if (!product || product->cost(kind, {}) >= limit)
    return {};
  const auto &family = context.kernels<kernels::TwoOfFourPlanKernels>();
  kernels::PatternView view = pattern.withOffsets(context);
  const kernels::SelectionWord *stored = storedPositions(context, pattern);
  const Counted *counted = cachedUnlessCaptured<Counted>(context, {"surplus", &pattern}, [&] {
    auto made = make<Counted>();
    made->view.offsets = made->allocate<int32_t>(context, view.rowCount + 1);
    made->view.counts = family.countSurplus(context.stream(), view, stored, made->view.offsets);
    return made;
  });
  if (!counted || product->cost(kind, counted->view.counts) >= limit)
    return {};

  // The cache may drop each of the three plans by itself, so none keeps another's addresses.
  kernels::TwoOfFourPlan plan{stored, counted->view, kind.members, nullptr};
  struct Filled {
    kernels::SurplusEntry *surplus;
    uint32_t *places;
  };
  PlanKey key{"two of four", &pattern, nullptr, {kind.members}};
  auto filled = cachedView<Filled>(context, key, [&](PlanArrays &arrays) {
    plan.surplus.entries =
        arrays.allocate<kernels::SurplusEntry>(context, plan.surplus.counts.entries);
    plan.places = arrays.allocate<uint32_t>(context, family.wordsOfPlaces(view, kind.members));
    family.fill(context.stream(), view, plan);
    return Filled{plan.surplus.entries, plan.places};
  });
  plan.surplus.entries = filled.surplus;
  plan.places = filled.places;
  return plan;
}

} // namespace sparse_mlir::runtime
