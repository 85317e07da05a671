// Taking coordinates along one axis of a pattern. Where the slices that are asked for are few, each
// is looked up as a run of entries; otherwise each entry looks up whether it is asked for. So the
// cost never follows the size of a dimension.
#include "Reindex.h"
#include "Runtime/Core/SizeChecks.h"
#include "Runtime/Ops/Selection/Ranges.h"
#include "Sightings.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::ReindexKernels;
using kernels::SparseAxis;

/// A pattern, and the entry that each of its own is a copy of.
struct Taken {
  Ref<Pattern> pattern;
  Ref<Tensor> sources;

  PickedPattern from(const Pattern &source, bool mayRepeat) const {
    return {make<Picks>(source.nnz(), Picks::List{sources, mayRepeat}), pattern};
  }
};

/// Whether it is cheap to look up `count` slices at each position of the dimensions before the
/// axis. `paid` lookups cost nothing more, as an index of that length exists anyway.
bool takesByRuns(const Pattern &pattern, const SparseAxis &axis, int64_t count, int64_t paid) {
  double share = static_cast<double>(count) / static_cast<double>(axis.size);
  return !axis.isLast() &&
         areFew(static_cast<double>(axis.outer) * static_cast<double>(count),
                static_cast<double>(pattern.nnz()) * (1 + share) + static_cast<double>(paid));
}

Taken takeRuns(Context &context, const Pattern &pattern, int axis, const Tensor &coordinates) {
  const auto &reindex = context.kernels<ReindexKernels>();
  SparseAxis along = SparseAxis::of(pattern.shape(), axis);
  int64_t count = coordinates.elements();
  kernels::Runs runs = borrowRuns(context, along.outer * count);
  reindex.findRuns(context.stream(), ownArrays(context, pattern).view(),
                   {along, coordinates.array(), count}, runs);
  int64_t nnz = reindex.placeRuns(context.stream(), runs);

  Shape shape = withSize(pattern.shape(), axis, count);
  DType type = std::max(pattern.indexType(), indexTypeFor(context, shape, nnz));
  bool runsAreRows = along.inner == 1;
  PatternArrays result = PatternArrays::allocate(context, shape, nnz, type, runsAreRows);
  Ref<Tensor> sources = context.allocate(type, {nnz});
  if (runsAreRows)
    reindex.shift(context.stream(), {runs.starts, DType::I64}, 1, 0, runs.count + 1,
                  result.offsets->array());
  if (nnz > 0) {
    PatternArrays source =
        runsAreRows
            ? PatternArrays{.shape = pattern.shape(),
                            .columns = withIndexType(context, *pattern.columns(context), type)}
            : entriesOf(context, pattern, type);
    reindex.copyRuns(context.stream(), runs, source.view(), along.inner, result.view(),
                     sources->array());
  }
  return {result.finish(), sources};
}

/// For each coordinate, where the index names it. Valid until the current op ends.
kernels::Mentions findMentions(Context &context, const Tensor &coordinates, int64_t size,
                               int64_t nnz) {
  int64_t count = coordinates.elements();
  if (areFew(size, nnz + count))
    return {context.keep(groupByKey(context, coordinates, size)).view(), {}};
  auto [groups, distinct] = fromCoo(context, *coordinates.reshaped({1, count}), {size});
  return {context.keep(groups).view(), context.keep(distinct).columns(context)->array()};
}

Taken takeEntries(Context &context, const Pattern &pattern, int axis, const Tensor &coordinates) {
  const auto &reindex = context.kernels<ReindexKernels>();
  kernels::Stream &stream = context.stream();
  SparseAxis along = SparseAxis::of(pattern.shape(), axis);
  kernels::Mentions mentions = findMentions(context, coordinates, along.size, pattern.nnz());
  kernels::PatternView source = pattern.withRows(context);
  Selection mentioned = Selection::allocate(context, pattern.nnz());
  reindex.selectMentioned(stream, source, along, mentions, mentioned.view().words);
  mentioned.readCount(context);
  Ref<Tensor> entries = listSelected(context, mentioned, pattern.indexType());
  kernels::Runs runs = borrowRuns(context, mentioned.count);
  reindex.findMentions(stream, source, along, mentions, entries->array(), runs);
  int64_t nnz = reindex.placeRuns(stream, runs);

  Shape shape = withSize(pattern.shape(), axis, coordinates.elements());
  PatternArrays result = PatternArrays::allocate(context, shape, nnz);
  Ref<Tensor> sources = context.allocate(pattern.indexType(), {nnz});
  if (nnz > 0)
    reindex.copyMentions(stream, source, along, mentions, entries->array(), runs, result.view(),
                         sources->array());
  const auto &sorts = context.kernels<kernels::SortKernels>();
  if (!sorts.areSorted(stream, result.view(), true)) {
    // A new row that is made of one old row has its columns in order already.
    Ref<Tensor> order = context.allocate(result.columns->dtype(), {nnz});
    sorts.sort(stream, result.view(), along.isLast(), order->array());
    sources = takeIndices(context, *sources, *order);
  }
  return {result.finish(), sources};
}

/// Chooses between the two ways. Neither the pattern nor the coordinates are empty.
Taken take(Context &context, const Pattern &pattern, int axis, const Tensor &coordinates) {
  int64_t count = coordinates.elements();
  return takesByRuns(pattern, SparseAxis::of(pattern.shape(), axis), count, count)
             ? takeRuns(context, pattern, axis, coordinates)
             : takeEntries(context, pattern, axis, coordinates);
}

/// A slice whose entries are consecutive, as those of a range of rows are.
PickedPattern sliceRun(Context &context, const Pattern &pattern, int axis,
                       const Progression &range) {
  Shape shape = withSize(pattern.shape(), axis, range.count);
  int64_t rowCount = rowCountOf(shape);
  int64_t firstRow = rowCount / range.count * range.first;
  PatternArrays source = ownArrays(context, pattern);
  kernels::Runs run = borrowRuns(context, 1);
  context.kernels<ReindexKernels>().findRuns(context.stream(), source.view(),
                                             {.axis = {1, 1, rowCount}, .firstRow = firstRow}, run);
  Progression entries{context.stream().read(run.firsts), context.stream().read(run.starts), 1};

  DType type = pattern.indexType();
  PatternArrays result{.shape = shape, .columns = readRange(context, *source.columns, 0, entries)};
  if (source.offsets)
    result.offsets = shifted(context, from(source.offsets->array(), firstRow), 1, -entries.first,
                             rowCount + 1, type);
  else
    result.rows = shifted(context, from(source.rows->array(), entries.first), 1, -firstRow,
                          entries.count, type);
  return {make<Picks>(pattern.nnz(), entries), result.finish()};
}

Taken reverse(Context &context, const Pattern &pattern, int axis) {
  kernels::PatternView source = pattern.withRows(context);
  if (areFew(pattern.rowCount(), pattern.nnz()))
    source.offsets = pattern.offsets(context)->array();
  DType type = pattern.indexType();
  auto result = PatternArrays::allocate(context, pattern.shape(), pattern.nnz(), type, false);
  Ref<Tensor> sources = context.allocate(type, {pattern.nnz()});
  context.kernels<ReindexKernels>().reverse(context.stream(), source,
                                            SparseAxis::of(pattern.shape(), axis), result.view(),
                                            sources->array());
  return {result.finish(), sources};
}

PickedPattern sliceEntries(Context &context, Pattern &pattern, int axis, const Progression &range) {
  SparseAxis along = SparseAxis::of(pattern.shape(), axis);
  Progression rising = range.step > 0 ? range : Progression{range.last(), range.count, -range.step};
  auto arraysOf = [&](const Pattern &entries) {
    return along.isLast() ? ownArrays(context, entries)
                          : entriesOf(context, entries, entries.indexType());
  };
  Selection inside = Selection::allocate(context, pattern.nnz());
  context.kernels<ReindexKernels>().selectRange(context.stream(), arraysOf(pattern).view(), along,
                                                rising, inside.view().words);
  auto [picks, kept] = filter(context, pattern, inside);
  Ref<Pattern> sliced =
      renumber(context, arraysOf(*kept), axis, {range.count, rising.first, rising.step}).finish();
  if (range.step > 0)
    return {picks, sliced};
  Taken reversed = reverse(context, *sliced, axis);
  inside.count = kept->nnz();
  if (!inside.isAll())
    reversed.sources = takeIndices(context, *listSelected(context, inside, pattern.indexType()),
                                   *reversed.sources);
  return reversed.from(pattern, false);
}

PickedPattern buildSlice(Context &context, Pattern &pattern, int axis, const Progression &range) {
  if (pattern.nnz() == 0 || range.count == 0)
    return PickedPattern::none(context, pattern.nnz(),
                               withSize(pattern.shape(), axis, range.count));
  SparseAxis along = SparseAxis::of(pattern.shape(), axis);
  if (!along.isLast() && along.outer == 1 && range.step == 1)
    return sliceRun(context, pattern, axis, range);
  if (!takesByRuns(pattern, along, range.count, 0))
    return sliceEntries(context, pattern, axis, range);
  Ref<Tensor> coordinates =
      shifted(context, {}, range.step, range.first, range.count, pattern.indexType());
  return takeRuns(context, pattern, axis, *coordinates).from(pattern, false);
}

PickedPattern buildBroadcast(Context &context, Pattern &pattern, const Shape &shape) {
  if (pattern.nnz() == 0 || std::ranges::count(shape, 0) > 0)
    return PickedPattern::none(context, pattern.nnz(), shape);
  Taken whole{reshape(context, pattern, pattern.shape().padded(shape.rank())), {}};
  for (int axis = shape.rank() - 1; axis >= 0; --axis) {
    if (whole.pattern->shape()[axis] == shape[axis])
      continue;
    Taken more = take(context, *whole.pattern, axis, *context.zeros(DType::I32, {shape[axis]}));
    whole = {more.pattern,
             whole.sources ? takeIndices(context, *whole.sources, *more.sources) : more.sources};
  }
  return whole.sources ? whole.from(pattern, true) : PickedPattern::inOrder(whole.pattern);
}

/// The first range that an op took of a pattern.
struct FirstRange final : Plan {
  explicit FirstRange(const Shape &numbers) : numbers(numbers) {}
  int64_t bytes() const override { return 0; }

  const Shape numbers;
};

} // namespace

PickedPattern slice(Context &context, Pattern &pattern, int axis, const Progression &range,
                    const void *asker) {
  if (range.count == pattern.shape()[axis] && range.step == 1)
    return PickedPattern::inOrder(&pattern);
  auto build = [&] { return buildSlice(context, pattern, axis, range); };
  Shape numbers{axis, range.first, range.count, range.step};
  PlanKey ofAsker{"first range", &pattern, nullptr, {reinterpret_cast<intptr_t>(asker)}};
  if (context.plans()
          .get<FirstRange>(ofAsker, [&] { return make<FirstRange>(numbers); })
          ->numbers == numbers)
    return cachedWithPattern<Picks>(context, {"slice", &pattern, nullptr, numbers}, build);
  // An op that goes through a data set would otherwise leave each batch, and all plans of it.
  static auto &sightings = *new Sightings;
  uint64_t fingerprint = pattern.id();
  for (int64_t number : numbers)
    fingerprint = mixed(fingerprint, number);
  Ref<Token> token = sightings.note(fingerprint);
  return token ? cachedWithPattern<Picks>(context, {"slice", &pattern, token.get(), numbers}, build)
               : build();
}

PickedPattern gather(Context &context, const Pattern &pattern, int axis, const Tensor &index) {
  Ref<Tensor> coordinates = checkedIndex(context, index, pattern.shape()[axis]);
  if (pattern.nnz() == 0 || index.elements() == 0)
    return PickedPattern::none(context, pattern.nnz(),
                               withSize(pattern.shape(), axis, index.elements()));
  return take(context, pattern, axis, *coordinates).from(pattern, true);
}

PickedPattern broadcast(Context &context, Pattern &pattern, const Shape &shape) {
  checkStretches(pattern.shape(), shape);
  return cachedWithPattern<Picks>(context, {"broadcast", &pattern, nullptr, shape},
                                  [&] { return buildBroadcast(context, pattern, shape); });
}

} // namespace sparse_mlir::runtime
