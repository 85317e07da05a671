// Smoothed aggregation. Aggregates follow the pattern alone wherever the values allow that, so new
// values on one mesh find all their plans in the cache: aggregates, transposes and products.
#include "Hierarchy.h"

#include "Aggregation.h"
#include "Runtime/Ops/Solve/Square.h"
#include "Runtime/Plans/ProductPlan.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"
#include "sparse-mlir/Runtime/Plans/Derived.h"

#include <numeric>

namespace sparse_mlir::runtime {
namespace {

using kernels::FieldLayout;
using kernels::MultigridKernels;

/// Owns the arrays of a `kernels::MultigridLevel`.
struct LevelArrays {
  LevelArrays(Context &context, SystemMatrix given)
      : matrix(std::move(given)), fields(context.zeros(DType::UI8, {matrix.rowCount()})),
        noise(context.zeros(DType::F64, {matrix.rowCount()})),
        balance(context.allocate(DType::F64, {matrix.rowCount()})),
        smoother(context.allocate(matrix.dtype(), {matrix.rowCount()})),
        tentative(context.allocate(matrix.dtype(), {matrix.rowCount()})),
        links(context.allocate(DType::UI8, {matrix.pattern->nnz()})) {}

  kernels::MultigridLevel view(Context &context) const {
    return {matrix.ownRows(context),
            fields->array().as<uint8_t>(),
            noise->array().as<double>(),
            balance->array().as<double>(),
            smoother->data(),
            tentative->data()};
  }

  SystemMatrix matrix;
  Ref<Tensor> fields, noise, balance, smoother, tentative, links;
};

std::string describeZeroDiagonal(int64_t row, int64_t, int64_t period) {
  return concat("amg needs a diagonal without zeros, but ", describeRow(row, period),
                " has one, as in a saddle point; use lu, or the preconditioner ilu or jacobi");
}

/// Takes the layout that most sample rows fit, if enough do. Otherwise there is one field.
void findFields(Context &context, const LevelArrays &level, int64_t period) {
  constexpr int64_t kSamples = MultigridKernels::kSampleRows;
  const auto &family = context.kernels<MultigridKernels>();
  kernels::OwnRows rows = level.matrix.ownRows(context);
  if (rows.size == 0)
    return;
  Ref<Tensor> runs = derived(context, {"equal rows", level.matrix.pattern.get()}, [&] {
    Ref<Tensor> found = context.allocate(DType::UI8, {rows.size});
    family.findEqualRows(context.stream(), rows, found->array().as<uint8_t>());
    return found;
  });
  Ref<Tensor> fits = context.allocate(DType::UI8, {FieldLayout::kChoices, kSamples});
  family.tryLayouts(context.stream(), rows, runs->array().as<uint8_t>(), period,
                    fits->array().as<uint8_t>());
  HostTensor votes(context, *fits);
  int best = -1;
  int64_t most = kSamples / 4;
  for (int choice = 0; choice < FieldLayout::kChoices; ++choice)
    if (int64_t count =
            std::ranges::count(votes.as<uint8_t>().subspan(choice * kSamples, kSamples), 1);
        count > most) {
      most = count;
      best = choice;
    }
  if (best >= 0)
    family.assignFields(context.stream(), rows, runs->array().as<uint8_t>(), period,
                        FieldLayout::choice(best), level.fields->array().as<uint8_t>());
}

/// By the pattern, unless that joins unknowns which anisotropy or a jump in a coefficient keeps
/// apart. Then by the strong links.
Ref<Aggregation> chooseAggregation(Context &context, const LevelArrays &level) {
  constexpr int64_t kRowsPerMisfit = 2048;
  int64_t rows = level.matrix.rowCount();
  Ref<Aggregation> byPattern = aggregate(context, level.matrix, level.fields, false);
  Selection misfits = Selection::allocate(context, rows);
  context.kernels<MultigridKernels>().selectMisfits(
      context.stream(), level.view(context), level.links->array().as<kernels::Link>(),
      byPattern->parents->array(), misfits.view().words);
  misfits.readCount(context);
  return misfits.count <= rows / kRowsPerMisfit
             ? byPattern
             : aggregate(context, level.matrix, level.links, true);
}

SystemMatrix product(Context &context, const SystemMatrix &lhs, const SystemMatrix &rhs) {
  auto [plan, pattern] = planProduct(context, *lhs.pattern, *rhs.pattern);
  return {pattern, multiplyValues(context, *plan, *lhs.values, *rhs.values)};
}

/// The prolongation with a row for each column of a rank's matrix, and with the next level's halo,
/// which its columns refer to. A row of another rank has one entry.
SystemMatrix withBorder(Context &context, const LevelArrays &level, const Aggregation &aggregation,
                        const SystemMatrix &prolongation) {
  const Halo &halo = *level.matrix.halo;
  int64_t rows = level.matrix.rowCount(), before = halo.firstOwn(), count = aggregation.count();
  int64_t first = startsOf(level.matrix.onEachRank(count))[Ranks::all().rank()];
  HostTensor local(context, *aggregation.aggregates), numbered(context, DType::I64, {rows});
  for (int64_t row = 0; row < rows; ++row)
    numbered.as<int64_t>()[row] = first + local.indices()[row];
  HostTensor fetched(context, *halo.fetch(context, numbered.toDevice()->array(), rows, 1));
  std::span<int64_t> numbers = fetched.as<int64_t>();
  int64_t width = std::ssize(numbers), after = width - before - rows;

  std::vector<int64_t> needed(count);
  std::iota(needed.begin(), needed.end(), first);
  for (std::span<int64_t> others : {numbers.first(before), numbers.last(after)})
    needed.insert(needed.end(), others.begin(), others.end());
  std::ranges::sort(needed);
  needed.erase(std::ranges::unique(needed).begin(), needed.end());
  auto columnOf = [&](int64_t number) {
    return std::ranges::lower_bound(needed, number) - needed.begin();
  };

  OwnRowsOnHost own(context, prolongation);
  int64_t nnz = before + own.view.nnz + after, shift = columnOf(first), next = 0;
  DType type = std::max(prolongation.pattern->indexType(), context.indexTypeFor(nnz));
  HostTensor offsets(context, type, {width + 1}), columns(context, type, {nnz});
  for (int64_t row = -before; row < rows + after; ++row) {
    offsets.indices().set(before + row, next);
    if (!own.view.owns(row))
      columns.indices().set(next++, columnOf(numbers[before + row]));
    else
      for (int64_t entry = own.view.offsets[row]; entry < own.view.offsets[row + 1]; ++entry)
        columns.indices().set(next++, shift + own.view.columns[entry]);
  }
  offsets.indices().set(width, nnz);

  Ref<Tensor> weights = halo.fetch(context, level.tentative->array(), rows, 1);
  Ref<Tensor> values = context.allocate(weights->dtype(), {nnz});
  auto copy = [&, bytes = sizeOf(values->dtype())](int64_t to, const Tensor &from, int64_t at,
                                                   int64_t length) {
    if (length > 0)
      context.stream().copy(values->array().as<char>() + to * bytes,
                            from.array().as<char>() + at * bytes, length * bytes);
  };
  copy(0, *weights, 0, before);
  copy(before, *prolongation.values, 0, own.view.nnz);
  copy(nnz - after, *weights, width - after, after);
  auto [plan, sent] = planExchange(context, needed, count);
  return {make<Pattern>(Shape{width, std::ssize(needed)}, offsets.toDevice(), nullptr,
                        columns.toDevice()),
          values, Halo{plan, sent}};
}

/// Fills in the way to the next level, and gives that level's matrix, `P^H A P`.
SystemMatrix coarsen(Context &context, const LevelArrays &arrays, const Aggregation &aggregation,
                     bool isHermitian, Hierarchy::Level &level) {
  level.prolongation = {aggregation.prolongation,
                        context.allocate(level.matrix.dtype(), {aggregation.prolongation->nnz()})};
  context.kernels<MultigridKernels>().smoothProlongation(
      context.stream(), arrays.view(context), isHermitian,
      {aggregation.links(), aggregation.aggregates->array(),
       aggregation.isSmoothed->array().as<uint8_t>(), level.prolongation.ownRows(context)});
  level.restriction = level.prolongation.adjoint(context);
  SystemMatrix wide = level.matrix.halo
                          ? withBorder(context, arrays, aggregation, level.prolongation)
                          : level.prolongation;
  SystemMatrix coarse = product(context, level.restriction, product(context, level.matrix, wide));
  coarse.halo = wide.halo;
  return coarse;
}

} // namespace

Hierarchy Hierarchy::build(Context &context, const SystemMatrix &matrix, bool isDefinite,
                           int64_t period) {
  // The last level has so few rows; or, if no aggregate can cross from rank to rank, so many.
  constexpr int64_t kFewRows = 80, kMostDenseRows = 512;
  constexpr double kLeastShrinkage = 1.25;
  bool isDouble = matrix.dtype() == DType::F64 || matrix.dtype() == DType::C64;
  double rounding = isDouble ? 0x1p-40 : 0x1p-17;
  const auto &family = context.kernels<MultigridKernels>();
  Hierarchy result;
  LevelArrays arrays(context, matrix);
  findFields(context, arrays, matrix.halo ? matrix.rowCount() : period);
  for (kernels::Check check = context.check(describeZeroDiagonal, period);; check = {}) {
    family.measure(context.stream(), arrays.view(context), isDefinite, check,
                   arrays.links->array().as<kernels::Link>());
    context.raiseFaults();
    Level &level = result.levels.emplace_back(arrays.matrix, arrays.smoother);
    result.lastRows = matrix.onEachRank(level.matrix.rowCount());
    int64_t rows = startsOf(result.lastRows).back();
    Ref<Aggregation> aggregation = rows > kFewRows ? chooseAggregation(context, arrays) : nullptr;
    int64_t count = aggregation ? matrix.totalOf(aggregation->count()) : 0;
    if (count == 0 || kLeastShrinkage * count > rows) {
      if (rows <= kMostDenseRows)
        result.inverse = invertDensely(context, level.matrix, *arrays.noise, rounding, isDefinite);
      return result;
    }
    LevelArrays next(context, coarsen(context, arrays, *aggregation, isDefinite, level));
    family.inherit(context.stream(), arrays.view(context), aggregation->roots->array(), rounding,
                   next.view(context));
    // A second visit keeps the iterations from growing with the levels. Further down it gains
    // little, and a GPU would spend its time on launches.
    constexpr int64_t kLeastShrinkageForTwo = 3, kMostLevelsWithTwo = 2;
    bool isCheap = kLeastShrinkageForTwo * matrix.totalOf(next.matrix.pattern->nnz()) <=
                   matrix.totalOf(level.matrix.pattern->nnz());
    bool isEarly = std::ranges::count(result.levels, 2, &Level::visits) < kMostLevelsWithTwo;
    level.visits = isCheap && isEarly && count > kFewRows ? 2 : 1;
    arrays = next;
    context.releaseScratch();
  }
}

Hierarchy Hierarchy::adjoint(Context &context) const {
  Hierarchy result = *this;
  for (Level &level : result.levels) {
    level.matrix = level.matrix.adjoint(context);
    level.smoother = conjugated(context, level.smoother);
  }
  if (inverse)
    result.inverse = conjugated(context, transpose(context, *inverse, Shape{1, 0}));
  return result;
}

} // namespace sparse_mlir::runtime
