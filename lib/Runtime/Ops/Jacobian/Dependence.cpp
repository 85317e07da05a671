// The ops that find which elements of a tensor depend on which unknowns. A number less one is a
// row, and the -1 that stands for none wraps to a spare row at the end.
#include "Runtime/Plans/Neighbours.h"
#include "Runtime/Plans/Reindex.h"
#include "sparse-mlir/Runtime/Calls/Jacobian.h"
#include "sparse-mlir/Runtime/Ops/Indexing/Gather.h"
#include "sparse-mlir/Runtime/Ops/Shape/Rearrange.h"

namespace sparse_mlir::runtime {
namespace {

Ref<Tensor> numberingOf(Context &context, const Shape &shape) {
  return shifted(context, {}, 1, 1, shape.elements(), DType::I64)->reshaped(shape);
}

Ref<Tensor> rowsNamedBy(Context &context, const Tensor &numbers) {
  return shifted(context, numbers.array(), 1, -1, numbers.elements(), numbers.dtype());
}

Ref<Pattern> independent(Context &context, const Pattern &like, int64_t rowCount) {
  return PatternArrays::allocate(context, {rowCount, like.columnCount()}, 0).finish();
}

Ref<Pattern> withSpareRow(Context &context, const Pattern &dependence) {
  int64_t rowCount = dependence.rowCount();
  Ref<Tensor> offsets = context.allocate(dependence.indexType(), {rowCount + 2});
  const auto &reindex = context.kernels<kernels::ReindexKernels>();
  reindex.shift(context.stream(), dependence.offsets(context)->array(), 1, 0, rowCount + 1,
                offsets->array());
  reindex.shift(context.stream(), {}, 1, dependence.nnz(), 1, from(offsets->array(), rowCount + 1));
  return make<Pattern>(Shape{rowCount + 1, dependence.columnCount()}, offsets, Ref<Tensor>(),
                       dependence.columns(context));
}

/// One sum that is broadcast again makes a Jacobian full, which the size alone would not tell.
Ref<Pattern> gatherOrExplain(Context &context, const Pattern &dependence, const Tensor &rows) {
  try {
    return gather(context, dependence, 0, rows).pattern;
  } catch (const Error &error) {
    if (!std::string_view(error.what()).starts_with("out of memory"))
      throw;
    fail("the Jacobian of this result is too full to store; take its products by jvp, or make a ",
         "term that couples all unknowns an unknown of its own (", error.what(), ")");
  }
}

Ref<Pattern> readRows(Context &context, const Pattern &dependence, const Tensor &numbers) {
  if (dependence.nnz() == 0)
    return independent(context, dependence, numbers.elements());
  return gatherOrExplain(context, *withSpareRow(context, dependence),
                         *rowsNamedBy(context, numbers));
}

Ref<Pattern> addRows(Context &context, const Pattern &dependence, const Tensor &numbers,
                     int64_t rowCount) {
  if (dependence.nnz() == 0)
    return independent(context, dependence, rowCount);
  Ref<Pattern> united =
      scatter(context, dependence, 0, *rowsNamedBy(context, numbers), rowCount + 1).pattern;
  return slice(context, *united, 0, {0, rowCount, 1}).pattern;
}

} // namespace

void execute(const NumberingCall &call) {
  call.setResult(numberingOf(call.context(), call.shape()));
}

void execute(const ReadNeighboursCall &call) {
  Context &context = call.context();
  kernels::NeighbourTable table = call.plan().view();
  Ref<Tensor> sources = shifted(context, {table.sources, DType::I32}, 1, 0,
                                table.taps * table.targetCount, DType::I32);
  auto bySource =
      make<Grouping>(sources->reshaped({table.taps, table.targetCount}), table.sourceCount);
  call.setResult(groupSpread(context, *bySource, call.values()));
}

void execute(const PlanOwnDependenceCall &call) {
  int64_t count = call.count();
  auto counting = [&](int64_t length) {
    return shifted(call.context(), {}, 1, 0, length, call.context().indexTypeFor(count));
  };
  call.setResult(
      make<Pattern>(Shape{count, count}, counting(count + 1), Ref<Tensor>(), counting(count)));
}

void execute(const PlanReadDependenceCall &call) {
  call.setResult(readRows(call.context(), call.dependence(), call.numbers()));
}

void execute(const PlanAddDependenceCall &call) {
  call.setResult(
      addRows(call.context(), call.dependence(), call.numbers(), call.shape().elements()));
}

void execute(const PlanStretchDependenceCall &call) {
  Context &context = call.context();
  int rank = std::max(call.from().rank(), call.to().rank());
  Shape from = call.from().padded(rank);
  Shape to = call.to().padded(rank);
  Shape sums = from;
  for (int axis = 0; axis < rank; ++axis)
    sums[axis] = from[axis] == to[axis] ? from[axis] : 1;
  auto numbersIn = [&](const Shape &shape) {
    return broadcastTo(context, *numberingOf(context, sums), shape);
  };
  Ref<Pattern> result = &call.dependence();
  if (result->nnz() == 0) {
    call.setResult(independent(context, *result, to.elements()));
    return;
  }
  if (sums != from)
    result = addRows(context, *result, *numbersIn(from), sums.elements());
  call.setResult(sums == to ? result : readRows(context, *result, *numbersIn(to)));
}

} // namespace sparse_mlir::runtime
