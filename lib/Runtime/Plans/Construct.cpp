#include "sparse-mlir/Runtime/Plans/Construct.h"

#include "PatternArrays.h"
#include "Runtime/Core/SizeChecks.h"
#include "sparse-mlir/Kernels/Structure/Patterns.h"
#include "sparse-mlir/Kernels/Structure/Ranges.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::PatternKernels;
using kernels::SortKernels;

/// A bad coordinate is reported with its dimension in the high bits of its position.
constexpr int64_t kAxisStep = int64_t{1} << 56;

std::string describeBadCoordinate(int64_t position, int64_t coordinate, int64_t size) {
  return concat("coordinate ", coordinate, " of entry ", position % kAxisStep,
                " is out of range for dimension ", position / kAxisStep, " of size ", size);
}

std::string describeBadColumn(int64_t position, int64_t column, int64_t size) {
  return concat("column ", column, " at position ", position, " is out of range for ", size,
                " columns");
}

std::string describeBadStart(int64_t, int64_t offset, int64_t) {
  return concat("offsets must start at 0, but start at ", offset);
}

std::string describeFall(int64_t position, int64_t offset, int64_t) {
  return concat("offsets must never fall, but fall to ", offset, " at position ", position);
}

std::string describeBadEnd(int64_t, int64_t offset, int64_t nnz) {
  return concat("offsets must end at the number of columns, ", nnz, ", but end at ", offset);
}

/// Sorts stably, and returns where each entry came from. The entries may gain offsets.
Ref<Tensor> sortEntries(Context &context, PatternArrays &entries) {
  const auto &sorts = context.kernels<SortKernels>();
  kernels::Stream &stream = context.stream();
  kernels::PatternView view = entries.view();
  kernels::PatternView columnsAlone = view;
  columnsAlone.rows = {};
  Ref<Tensor> order = context.allocate(view.indexType(), {view.nnz});
  // On a GPU, one more test of the entries' order would mean waiting for the device.
  if (!context.isHost() || !affordsOffsets(view.rowCount, view.nnz) ||
      !sorts.areSorted(stream, columnsAlone, false)) {
    sorts.sort(stream, view, true, order->array());
    return order;
  }
  // Entries that come column by column, as in most files, only need grouping by row.
  PatternArrays sorted =
      PatternArrays::allocate(context, entries.shape, view.nnz, view.indexType(), true);
  sorts.group(stream, view.rows,
              {view.nnz, view.rowCount, view.nnz, sorted.offsets->array(), order->array()},
              view.columns, sorted.columns->array());
  sorted.rows = entries.rows;
  entries = sorted;
  context.kernels<PatternKernels>().deriveRows(stream, entries.view());
  return order;
}

} // namespace

GroupedPattern canonicalize(Context &context, PatternArrays entries) {
  const auto &sorts = context.kernels<SortKernels>();
  kernels::Stream &stream = context.stream();
  kernels::PatternView view = entries.view();
  int64_t count = view.nnz;
  Ref<Tensor> order;
  Selection firsts{count, count};
  if (!sorts.areSorted(stream, view, true)) {
    if (!sorts.areSorted(stream, view, false)) {
      order = sortEntries(context, entries);
      view = entries.view();
    }
    firsts = Selection::allocate(context, count);
    sorts.selectFirsts(stream, view, firsts.view().words);
    firsts.readCount(context);
  }
  Ref<Tensor> starts;
  if (firsts.count < count) {
    starts = context.allocate(view.indexType(), {firsts.count + 1});
    sorts.list(stream, firsts.view(), starts->array());
    entries.offsets = {};
    for (Ref<Tensor> *array : {&entries.rows, &entries.columns})
      *array = takeIndices(context, **array, *starts->reshaped({firsts.count}));
  } else if (entries.offsets) {
    entries.rows = {};
  }
  return {make<Grouping>(Shape{count}, firsts.count, count, starts, order), entries.finish()};
}

GroupedPattern fromCoo(Context &context, const Tensor &coords, const Shape &shape) {
  int rank = shape.rank();
  if (coords.shape()[0] != rank)
    fail("the shape ", shape, " needs ", rank, " rows of coordinates, but there are ",
         coords.shape()[0]);
  int64_t count = coords.shape()[1];
  PatternArrays entries = PatternArrays::allocate(context, shape, count);
  if (rank == 1)
    context.stream().setBytes(entries.rows->data(), 0, entries.rows->bytes());
  for (int axis = 0; axis < rank; ++axis) {
    kernels::Array along{coords.array().as<char>() + axis * count * sizeOf(coords.dtype()),
                         coords.dtype()};
    bool isColumn = axis == rank - 1;
    context.kernels<PatternKernels>().linearize(
        context.stream(),
        {along, count, shape[axis], 0, context.check(describeBadCoordinate, shape[axis]),
         axis * kAxisStep},
        axis == 0 || isColumn ? kernels::Array() : entries.rows->array(),
        (isColumn ? entries.columns : entries.rows)->array());
  }
  context.raiseFaults();
  return canonicalize(context, std::move(entries));
}

GroupedPattern fromCsr(Context &context, const Tensor &offsets, const Tensor &columns,
                       const Shape &shape) {
  int64_t rowCount = rowCountOf(shape);
  int64_t count = columns.elements();
  if (offsets.elements() - 1 != rowCount)
    fail("the shape ", shape, " has ", rowCount, " rows and needs ",
         static_cast<uint64_t>(rowCount) + 1, " offsets, but there are ", offsets.elements());
  DType type = indexTypeFor(context, shape, count);
  PatternArrays entries = PatternArrays::allocate(context, shape, count, type, true);
  const auto &patterns = context.kernels<PatternKernels>();
  kernels::Stream &stream = context.stream();
  patterns.checkOffsets(stream, offsets.array(), rowCount, count, context.check(describeBadStart),
                        context.check(describeFall), context.check(describeBadEnd, count));
  patterns.take(stream, offsets.array(), {}, rowCount + 1, entries.offsets->array());
  patterns.linearize(
      stream,
      {columns.array(), count, shape.back(), 0, context.check(describeBadColumn, shape.back())}, {},
      entries.columns->array());
  context.raiseFaults();
  entries.rows = context.allocate(type, {count});
  patterns.deriveRows(stream, entries.view());
  return canonicalize(context, std::move(entries));
}

Ref<Pattern> fromRanges(Context &context, const Tensor &starts, const Tensor &ends,
                        const Shape &shape) {
  int64_t rowCount = rowCountOf(shape), perRow = starts.shape().back();
  Shape expected = shape.slice(0, shape.rank() - 1) + Shape{perRow};
  checkExpected(starts.shape(), expected, "the starts");
  checkExpected(ends.shape(), expected, "the ends");
  if (rowCount > 0 && shape.back() > INT64_MAX / 2 / rowCount)
    fail("a pattern of ranges has at most 2^62 positions, but the shape is ", shape);
  Ref<Tensor> ranges = context.allocate(DType::I64, {rowCount, perRow, 2});
  Ref<Tensor> offsets = context.allocate(DType::I64, {rowCount + 1});
  context.kernels<kernels::RangeKernels>().normalize(
      context.stream(), starts.array(), ends.array(), shape.back(),
      {rowCount, perRow, ranges->array().as<kernels::ColumnRange>()},
      offsets->array().as<int64_t>());
  int64_t nnz = 0;
  context.download(&nnz, offsets->array().as<int64_t>() + rowCount, sizeof(nnz));
  return make<Pattern>(shape, withIndexType(context, *offsets, indexTypeFor(context, shape, nnz)),
                       ranges, nnz);
}

Ref<Pattern> nonzeros(Context &context, const Tensor &dense, int rank) {
  const auto &patterns = context.kernels<PatternKernels>();
  Shape shape = dense.shape().slice(0, rank);
  // Empty blocks hold nothing, however many of them there are.
  Selection stored = Selection::allocate(context, dense.elements() == 0 ? 0 : shape.elements());
  patterns.selectNonzeros(context.stream(), dense.view(), stored.size, stored.view().words);
  stored.readCount(context);
  PatternArrays entries = PatternArrays::allocate(context, shape, stored.count);
  patterns.fromSelection(context.stream(), stored.view(), entries.view());
  return entries.finish();
}

Ref<Tensor> indices(Context &context, const Pattern &pattern) {
  Ref<Tensor> coords = context.allocate(DType::I64, {pattern.rank(), pattern.nnz()});
  context.kernels<PatternKernels>().unravel(context.stream(), pattern.withRows(context),
                                            pattern.shape(), coords->array());
  return coords;
}

} // namespace sparse_mlir::runtime
