// Joining patterns: their entries are appended with new coordinates and, unless the axis is the
// outermost, then interleaved. An *outer place* is a position in the dimensions before the axis.
#include "Reindex.h"
#include "Runtime/Ops/Selection/Ranges.h"
#include "sparse-mlir/Kernels/Structure/Sort.h"

namespace sparse_mlir::runtime {
namespace {

using kernels::ReindexKernels;
using kernels::SparseAxis;

class Concatenation {
public:
  Concatenation(Context &context, std::span<Pattern *const> parts, int axis)
      : context_(context), stream_(context.stream()), reindex_(context.kernels<ReindexKernels>()),
        parts_(parts), axis_(axis), shape_(withSize(parts[0]->shape(), axis, 0)) {
    for (const Pattern *part : parts) {
      requireJoinable(parts[0]->shape(), part->shape(), axis);
      shape_[axis] = addSizes(shape_[axis], part->shape()[axis]);
      nnz_ += part->nnz();
    }
  }

  PickedPattern build() const {
    if (nnz_ == 0)
      return PickedPattern::none(context_, 0, shape_);
    SparseAxis along = SparseAxis::of(shape_, axis_);
    if (along.outer == 1)
      return PickedPattern::inOrder(
          append(!along.isLast() && std::ranges::all_of(parts_, &Pattern::hasOffsets)).finish());
    Ref<Tensor> sources = context_.allocate(indexType(), {nnz_});
    double runCount = static_cast<double>(along.outer) * static_cast<double>(parts_.size());
    PatternArrays result = areFew(runCount, static_cast<double>(nnz_)) ? interleave(along, *sources)
                                                                       : sortByRow(*sources);
    return {make<Picks>(nnz_, Picks::List{sources, false}), result.finish()};
  }

private:
  DType indexType() const { return indexTypeFor(context_, shape_, nnz_); }

  /// Along the last axis, offsets are left for `interleave` to fill.
  PatternArrays append(bool withOffsets) const {
    auto all = PatternArrays::allocate(context_, shape_, nnz_, indexType(), withOffsets);
    int64_t entry = 0;
    int64_t coordinate = 0;
    for (const Pattern *part : parts_) {
      SparseAxis along = SparseAxis::of(part->shape(), axis_);
      reindex_.shift(stream_, part->columns(context_)->array(), 1, along.isLast() ? coordinate : 0,
                     part->nnz(), from(all.columns->array(), entry));
      if (!withOffsets && along.isLast())
        reindex_.shift(stream_, part->rows(context_)->array(), 1, 0, part->nnz(),
                       from(all.rows->array(), entry));
      else if (!withOffsets)
        reindex_.renumber(stream_, part->withRows(context_), along, {shape_[axis_], -coordinate},
                          from(all.rows->array(), entry));
      else if (!along.isLast())
        reindex_.shift(stream_, part->offsets(context_)->array(), 1, entry, part->rowCount() + 1,
                       from(all.offsets->array(), coordinate * along.inner));
      entry += part->nnz();
      coordinate += part->shape()[axis_];
    }
    return all;
  }

  /// Copies, for each outer place, one run of entries from each part.
  PatternArrays interleave(const SparseAxis &along, const Tensor &sources) const {
    kernels::RunQuery query{.axis = {along.outer, 1, 0}, .runStep = std::ssize(parts_)};
    kernels::Runs runs = borrowRuns(context_, along.outer * query.runStep);
    for (const Pattern *part : parts_) {
      query.axis.inner = part->rowCount() / along.outer;
      reindex_.findRuns(
          stream_, along.isLast() ? part->withOffsets(context_) : ownArrays(context_, *part).view(),
          query, runs);
      query.firstEntry += part->nnz();
      ++query.firstRun;
    }
    reindex_.placeRuns(stream_, runs);
    PatternArrays appended = append(along.isLast());
    PatternArrays result{shape_, appended.offsets, {}, context_.allocate(indexType(), {nnz_})};
    reindex_.copyRuns(stream_, runs, appended.view(), 0, result.view(), sources.array());
    if (along.isLast())
      reindex_.shift(stream_, {runs.starts, DType::I64}, query.runStep, 0, along.outer + 1,
                     result.offsets->array());
    else
      result.rows = takeIndices(context_, *appended.rows, sources);
    return result;
  }

  /// Sorts the entries instead, which is cheaper if most outer places are empty.
  PatternArrays sortByRow(const Tensor &sources) const {
    PatternArrays entries = append(false);
    context_.kernels<kernels::SortKernels>().sort(stream_, entries.view(), false, sources.array());
    return entries;
  }

  Context &context_;
  kernels::Stream &stream_;
  const ReindexKernels &reindex_;
  std::span<Pattern *const> parts_;
  int axis_;
  Shape shape_;
  int64_t nnz_ = 0;
};

} // namespace

PickedPattern concatenate(Context &context, std::span<Pattern *const> parts, int axis) {
  if (parts.size() == 1)
    return PickedPattern::inOrder(parts[0]);
  // A key has two sources. Each token stands for one more part, and dies with any of its parts.
  Ref<Structure> all = parts[0];
  for (const Pattern *part : parts.subspan(1))
    all = context.plans().get<Token>({"followed by", all.get(), part}, make<Token>);
  return cachedWithPattern<Picks>(context, {"concat", all.get(), nullptr, {axis}},
                                  [&] { return Concatenation(context, parts, axis).build(); });
}

} // namespace sparse_mlir::runtime
