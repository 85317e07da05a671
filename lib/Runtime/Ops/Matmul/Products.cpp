#include "Products.h"

#include "Runtime/Plans/ViewPlan.h"
#include "sparse-mlir/Kernels/Matmul/Bands.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"
#include "sparse-mlir/Runtime/Plans/Schedule.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::Coding;
using kernels::ColumnCodes;

kernels::RowParts partsOf(Context &context, const Pattern &pattern, int64_t partLength) {
  PlanKey key{"row parts", &pattern, nullptr, {partLength}};
  return cachedView<kernels::RowParts>(context, key, [&](PlanArrays &arrays) {
    const auto &family = context.kernels<kernels::RowPartKernels>();
    kernels::PatternView view = pattern.withOffsets(context);
    auto *room = arrays.allocate<kernels::RowPart>(
        context, kernels::RowPartKernels::roomFor(view, partLength));
    return family.list(context.stream(), view, partLength, room);
  });
}

/// What `BandKernels::measure` gives, or null if the pattern has few bands.
const uint8_t *bandsOf(Context &context, const Pattern &pattern) {
  Ref<Tensor> bands = derived(context, {"bands", &pattern}, [&] {
    const auto &family = context.kernels<kernels::BandKernels>();
    kernels::PatternView view = pattern.withOffsets(context);
    if (!family.isBanded(view))
      return context.allocate(DType::UI8, {0});
    Ref<Tensor> measured = context.allocate(DType::UI8, {view.rowCount});
    family.measure(context.stream(), view, measured->array().as<uint8_t>());
    return measured;
  });
  return bands->elements() > 0 ? bands->array().as<uint8_t>() : nullptr;
}

/// For a product of `pattern` with dense rows of this shape, by plans of this `grain`.
Effort effortFor(Context &context, const Pattern &pattern, const kernels::RowShape &shape,
                 int64_t grain) {
  // A GPU needs longer for this many products than for a thorough plan.
  constexpr int64_t kManyProducts = int64_t{1} << 29;
  // With narrow rows, the time goes to the entries themselves.
  constexpr int64_t kNarrowest = 16;
  int64_t width = shape.copies * std::max(shape.width(), kNarrowest);
  bool repays = pattern.nnz() > kManyProducts / width ||
                isUsedOften(context, {"products", &pattern, nullptr, {grain}});
  return repays ? Effort::Thorough : Effort::Quick;
}

ColumnCodes findCodes(Context &context, const Pattern &pattern,
                      const kernels::ScheduleView &schedule, int64_t hotCount, PlanArrays &arrays) {
  // The product must not run out of memory for the sake of a plan that it can do without.
  constexpr int64_t kSpareBytesPerEntry = 48;
  const Allocator &allocator = context.device().allocator();
  if (allocator.limit() - allocator.statistics().liveBytes < kSpareBytesPerEntry * pattern.nnz())
    return {};
  const auto &family = context.kernels<kernels::ColumnCodeKernels>();
  kernels::PatternView view = pattern.withOffsets(context);
  auto *near = arrays.allocate<uint16_t>(context, view.nnz);
  auto *table = arrays.allocate<int32_t>(context, schedule.tileCount);
  if (family.findNear(context.stream(), view, schedule, near, table))
    return {Coding::Near, near, table, schedule.tileCount};
  arrays.clear();
  if (hotCount == 0)
    return {};
  auto *hot = arrays.allocate<int32_t>(context, view.nnz);
  table = arrays.allocate<int32_t>(context, hotCount);
  if (family.findHot(context.stream(), view, hotCount, hot, table))
    return {Coding::Hot, hot, table, hotCount};
  arrays.clear();
  return {};
}

ColumnCodes codesOf(Context &context, const Pattern &pattern, const kernels::ScheduleView &schedule,
                    int64_t hotCount) {
  PlanKey key{"column codes", &pattern, nullptr, {schedule.tileSize, hotCount}};
  return cachedView<ColumnCodes>(context, key, [&](PlanArrays &arrays) {
    return findCodes(context, pattern, schedule, hotCount, arrays);
  });
}

/// The plans that the device asks for. All are cached, and valid until the current op ends.
kernels::SpmmWork workFor(Context &context, const Pattern &pattern,
                          const kernels::SpmmProblem &problem, const kernels::SpmmNeeds &needs) {
  const kernels::RowShape &shape = problem.shape;
  kernels::SpmmWork work{};
  work.rowLengthBound = pattern.rowLengthBound();
  if (needs.partLength > 0) {
    if (isUsedOften(context, {"products in parts", &pattern, nullptr, {needs.partLength}}))
      work.parts = partsOf(context, pattern, needs.partLength);
    return work;
  }
  work.schedule = scheduleOf(context, pattern, needs.tileSize);
  Effort effort = needs.pieces || needs.cutRows ? effortFor(context, pattern, shape, needs.tileSize)
                                                : Effort::Quick;
  if (needs.pieces)
    work.pieces = piecesOf(context, pattern, work.schedule,
                           shape.width() * sizeOf(problem.values.dtype), effort);
  if (needs.bands)
    work.bands = bandsOf(context, pattern);
  if (needs.cutRows)
    work.cutRows = cutRowsOf(context, pattern, work.schedule, effort);
  // A product by bands hardly reads the column indices, so it gains nothing from codes.
  if (needs.codes && !work.bands && isUsedOften(context, {"vector products", &pattern}))
    work.codes = codesOf(context, pattern, work.schedule, needs.hotColumns);
  return work;
}

} // namespace

kernels::GatheredOperand gatheredOperand(Context &context, const Pattern &pattern,
                                         const Tensor &dense, const DenseRows &parts,
                                         const Shape &batch) {
  int copyRank = batch.rank() - batchOf(pattern.shape()).rank();
  Shape members = parts.batch.padded(batch.rank()).from(copyRank);
  bool isShared = members.elements() == 1;
  if (!isShared)
    members = batchOf(pattern.shape());
  Ref<Tensor> stretched = broadcastTo(
      context, dense, batch.slice(0, copyRank) + members + dense.shape().from(parts.batch.rank()));
  return {context.keep(stretched).data(), members.elements() * parts.rows,
          pattern.shape()[pattern.rank() - 2], isShared ? 0 : parts.rows};
}

kernels::Epilogue epilogueOf(Context &context, const Tensor *bias, bool relu,
                             const Shape &resultShape) {
  if (!bias)
    return {nullptr, relu};
  if (bias->elements() != 1 && bias->elements() != resultShape.back())
    fail("the shapes ", resultShape, " and ", bias->shape(), " of the product and its bias do not ",
         "broadcast");
  return {context.keep(broadcastTo(context, *bias, {resultShape.back()})).data(), relu};
}

void multiplyRows(Context &context, const Pattern &pattern, const kernels::SpmmProblem &problem) {
  const auto &family = context.kernels<kernels::SpmmKernels>();
  family.multiply(context.stream(), problem,
                  workFor(context, pattern, problem, family.needs(problem)));
}

void sampleRows(Context &context, const Pattern &pattern, kernels::SddmmProblem problem) {
  const auto &family = context.kernels<kernels::SddmmKernels>();
  problem.pattern = {pattern.rowCount(),
                     pattern.columnCount(),
                     pattern.nnz(),
                     {},
                     {},
                     pattern.columns(context)->array()};
  if (family.needsPieces(problem)) {
    auto schedule = scheduleOf(context, pattern, kernels::tileSizeForPieces(pattern.nnz()));
    problem.pieces =
        piecesOf(context, pattern, schedule, problem.shape.width() * sizeOf(problem.result.dtype),
                 effortFor(context, pattern, problem.shape, schedule.tileSize));
    problem.cuts = schedule.cuts;
  } else {
    problem.pattern = pattern.withRows(context);
  }
  family.multiply(context.stream(), problem);
}

} // namespace sparse_mlir::runtime
