#include "Terms.h"

#include "sparse-mlir/Support/Error.h"

namespace sparse_mlir::compiler::sparse {
namespace {

Labels flattened(const Groups &groups) {
  Labels labels;
  for (const Labels &group : groups)
    labels += group;
  return labels;
}

bool areSeparate(const Groups &groups) {
  return llvm::all_of(groups, [](const Labels &group) { return group.size() == 1; });
}

/// The axes of the labels of `order`, of which repeated ones keep their order, from `first` on.
SmallVector<int64_t> axesOf(Labels labels, const Labels &order, size_t first = 0) {
  SmallVector<int64_t> axes;
  for (Label label : order) {
    size_t axis = labels.find(label);
    labels[axis] = 0;
    axes.push_back(static_cast<int64_t>(first + axis));
  }
  return axes;
}

size_t sparseRankOf(const Term &term) {
  return term.isSparse() ? describe(term.value).sparseRank() : 0;
}

} // namespace

Groups separate(const Labels &labels) {
  Groups groups;
  for (Label label : labels)
    groups.push_back({label});
  return groups;
}

Groups chain(std::initializer_list<Groups> parts) {
  Groups groups;
  for (const Groups &part : parts)
    llvm::append_range(groups, part);
  return groups;
}

SizeList TermBuilder::sizesOfGroups(const Groups &groups) {
  SizeList sizes;
  for (const Labels &group : groups) {
    SizeList factors;
    for (Label label : group)
      factors.push_back(sizeOf(label));
    if (factors.size() > 1)
      sizes.emplace_back(make<CountElementsOp>(tensorType(0, getI64Type()), shape(factors)), 0);
    else
      sizes.push_back(factors.empty() ? Size(1) : factors[0]);
  }
  return sizes;
}

Type TermBuilder::valueType(size_t sparseRank, size_t denseRank, Type element) {
  if (sparseRank + denseRank > kMaxRank)
    fail("needs an intermediate of rank ", sparseRank + denseRank, ", above the limit of ",
         kMaxRank);
  SmallVector<int64_t> open(sparseRank + denseRank, ShapedType::kDynamic);
  if (sparseRank == 0)
    return RankedTensorType::get(open, element);
  return CooType::get(context, open, element, static_cast<int64_t>(denseRank));
}

Value TermBuilder::patternOf(Value value) {
  return make<PatternOp>(patternType(describe(value).sparseRank()), value);
}

Value TermBuilder::valuesOf(Value value) {
  return make<ValuesOp>(tensorType(1 + describe(value).denseDims, value), value);
}

Value TermBuilder::withValues(Value pattern, Value values) {
  return make<WithValuesOp>(valueType(rankOf(pattern), rankOf(values) - 1, values),
                            {pattern, values});
}

Value TermBuilder::reshapePattern(Value pattern, ArrayRef<Size> sizes) {
  SizeList some = sizes.empty() ? ones(1) : SizeList(sizes);
  return make<ReshapePatternOp>(patternType(static_cast<int>(some.size())), {pattern, shape(some)});
}

GraphBuilder::Planned TermBuilder::groupEntries(const Term &term, const Labels &kept) {
  Value pattern = patternOf(term.value);
  Operation *op =
      build<CollapseOp>({GroupingType::get(context), pattern.getType()}, pattern,
                        integers("axes", axesOf(term.sparse, without(term.sparse, kept))));
  return {op->getResult(0), op->getResult(1)};
}

Term TermBuilder::entriesAsTensor(const Term &term) {
  Label entry = nextLabel_++;
  setSize(entry, entriesOf(patternOf(term.value)));
  return {valuesOf(term.value), {}, entry + term.dense};
}

Value TermBuilder::permuted(Value value, ArrayRef<int64_t> permutation) {
  return llvm::is_sorted(permutation)
             ? value
             : apply<TransposeOp>(value, integers("permutation", permutation));
}

Value TermBuilder::reshaped(Value value, const Groups &sparse, const Groups &dense) {
  if (isDense(value.getType()))
    return make<ReshapeOp>(valueType(0, dense.size(), value), {value, shape(sizesOfGroups(dense))});
  // `sparse.reshape` counts all positions, which need not fit 64 bits.
  Value pattern = patternOf(value);
  return withValues(reshapePattern(pattern, sizesOfGroups(sparse)),
                    reshape(valuesOf(value), SizeList{entriesOf(pattern)} + sizesOfGroups(dense)));
}

Term TermBuilder::transposed(const Term &term, const Labels &sparse, const Labels &dense) {
  Term result{{}, common(sparse, term.sparse), common(dense, term.dense)};
  SmallVector<int64_t> permutation = axesOf(term.sparse, result.sparse);
  permutation.resize(sparseRankOf(term));
  permutation.append(axesOf(term.dense, result.dense, permutation.size()));
  result.value = permuted(term.value, permutation);
  return result;
}

Value TermBuilder::grouped(const Term &term, Groups sparse, Groups dense) {
  for (Labels &group : llvm::concat<Labels>(sparse, dense))
    group = common(group, term.labels());
  // If each group lies in one piece, whole groups are moved: a GEMM does that without a copy.
  Groups inPlace = dense;
  llvm::sort(inPlace, [&](const Labels &a, const Labels &b) {
    return term.dense.find(a) < term.dense.find(b);
  });
  if (!term.isSparse() && flattened(inPlace) == term.dense && flattened(dense) != term.dense &&
      !areSeparate(dense) && !llvm::is_contained(dense, Labels()))
    return permuted(reshaped(term.value, {}, inPlace),
                    llvm::map_to_vector(dense, [&](const Labels &group) -> int64_t {
                      return llvm::find(inPlace, group) - inPlace.begin();
                    }));
  Value value = transposed(term, flattened(sparse), flattened(dense)).value;
  return areSeparate(sparse) && areSeparate(dense) ? value : reshaped(value, sparse, dense);
}

Term TermBuilder::ungrouped(Value value, const Groups &sparse, const Groups &dense) {
  Term term{value, flattened(sparse), flattened(dense)};
  if (!areSeparate(sparse) || !areSeparate(dense))
    term.value = reshaped(value, separate(term.sparse), separate(term.dense));
  return term;
}

Term TermBuilder::stretched(const Term &term, const Labels &dense) {
  if (hasAll(term.dense, dense))
    return term;
  if (term.isSparse()) {
    Term entries = entriesAsTensor(term);
    Value values = stretched(entries, entries.dense[0] + dense).value;
    return {withValues(patternOf(term.value), values), term.sparse, dense};
  }
  Value padded = grouped(term, {}, separate(dense));
  return {make<BroadcastOp>(valueType(0, dense.size(), padded),
                            {padded, shape(sizesOfGroups(separate(dense)))}),
          {},
          dense};
}

Term TermBuilder::summed(const Term &term, const Labels &kept, bool givesTensor) {
  Term result{{}, common(term.sparse, kept), common(term.dense, kept)};
  if (result.labels() == term.labels())
    return term;
  SmallVector<int64_t> axes = axesOf(term.sparse, without(term.sparse, kept));
  if (givesTensor && term.isSparse() && term.sparse.empty())
    axes.push_back(0);
  axes.append(axesOf(term.dense, without(term.dense, kept), sparseRankOf(term)));
  Type element = elementType(context, accumulatorOf(describe(term.value).dtype));
  if (givesTensor || !term.isSparse()) {
    Type type = valueType(0, result.labels().size(), element);
    return {make<SumOp>(type, term.value, integers("axes", axes)), {}, result.labels()};
  }
  // `keep_dims` leaves a sparse dimension even if no label does.
  Value sums = make<SumOp>(valueType(sparseRankOf(term), term.dense.size(), element), term.value,
                           {integers("axes", axes), flag("keep_dims")});
  result.value = reshaped(sums, separate(result.sparse), separate(result.dense));
  return result;
}

Term TermBuilder::withoutRepeats(Term term) {
  for (Label label : term.labels())
    while (llvm::count(term.labels(), label) > 1)
      term = diagonalAlong(term, label);
  return term;
}

Term TermBuilder::diagonalAlong(const Term &term, Label label) {
  auto movedLast = [&](const Labels &labels) {
    return without(labels, {label}) + common(labels, {label});
  };
  if (llvm::count(term.sparse, label) > 1) {
    Term moved = transposed(term, movedLast(term.sparse), term.dense);
    moved.sparse.pop_back();
    moved.value = make<DiagonalOp>(valueType(moved.sparse.size(), moved.dense.size(), term.value),
                                   moved.value);
    return moved;
  }
  if (has(term.sparse, label))
    return sparsified(term, {label});
  Term moved = transposed(term, term.sparse, movedLast(term.dense));
  moved.dense.pop_back();
  Value matrices = term.isSparse() ? valuesOf(moved.value) : moved.value;
  Value vectors = make<DiagonalOp>(tensorType(rankOf(matrices) - 1, matrices), matrices);
  moved.value = term.isSparse() ? withValues(patternOf(term.value), vectors) : vectors;
  return moved;
}

Term TermBuilder::sparsified(const Term &term, const Labels &labels) {
  Labels added = common(term.dense, labels);
  if (added.empty())
    return term;
  Term result{{}, term.sparse + added, without(term.dense, added)};
  Value values = valuesOf(transposed(term, term.sparse, added + result.dense).value);
  Value padded = reshapePattern(patternOf(term.value), sizesOfGroups(separate(term.sparse)) +
                                                           ones(static_cast<int>(added.size())));
  Value pattern = build<BroadcastPatternOp>({PlanType::get(context, "picks"), padded.getType()},
                                            {padded, shape(sizesOfGroups(separate(result.sparse)))})
                      ->getResult(1);
  // The copies of an entry follow each other, as the elements of its block do.
  result.value = withValues(pattern, reshape(values, SizeList{entriesOf(pattern)} +
                                                         sizesOfGroups(separate(result.dense))));
  return result;
}

Term TermBuilder::densified(const Term &term, const Labels &labels) {
  Labels moved = common(term.sparse, labels);
  if (moved.empty())
    return term;
  Term result{{}, without(term.sparse, moved), moved + term.dense};
  Term sorted = transposed(term, result.sparse + moved, term.dense);
  Planned blocks = groupEntries(sorted, result.sparse);
  Size blockCount = entriesOf(blocks.pattern);

  // An entry's coordinates among the blocks are its block's number, and its place in the block.
  Type i64 = getI64Type();
  Value numbers = make<plan::IotaOp>(tensorType(1, i64), shape(blockCount));
  Value places = make<SliceOp>(tensorType(2, i64),
                               {make<IndicesOp>(tensorType(2, i64), sorted.value),
                                count(std::ssize(result.sparse)), count(std::ssize(term.sparse))});
  Value coords =
      make<ConcatOp>(places.getType(), {pad(groupSpread(blocks.plan, numbers), 1, 0), places});
  Value inBlocks =
      make<FromCooOp>(valueType(1 + moved.size(), term.dense.size(), term.value),
                      {coords, valuesOf(sorted.value),
                       shape(SizeList{blockCount} + sizesOfGroups(separate(result.dense)))});
  result.value = withValues(reshapePattern(blocks.pattern, sizesOfGroups(separate(result.sparse))),
                            apply<ToDenseOp>(inBlocks));
  return result;
}

} // namespace sparse_mlir::compiler::sparse
