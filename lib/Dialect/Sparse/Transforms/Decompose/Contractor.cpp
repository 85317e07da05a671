#include "Contractor.h"

namespace sparse_mlir::compiler::sparse {

Contractor::Roles::Roles(const Labels &lhs, const Labels &rhs, const Labels &kept)
    : batch(common(common(lhs, rhs), kept)), rows(without(lhs, rhs)),
      inner(without(common(lhs, rhs), kept)), columns(without(rhs, lhs)) {}

Term Contractor::product(Term lhs, Term rhs, const Labels &kept, bool isDenseResult) {
  if (describe(lhs.value).dtype != describe(rhs.value).dtype)
    for (Term *term : {&lhs, &rhs})
      term->value = builder_.widen(term->value);
  if (lhs.isSparse() && rhs.isSparse())
    return sparseTimesSparse(lhs, rhs, kept, isDenseResult);
  if (rhs.isSparse())
    std::swap(lhs, rhs);
  return lhs.isSparse() ? sparseTimesDense(lhs, rhs, kept, isDenseResult)
                        : denseTimesDense(lhs, rhs, kept);
}

/// For two tensors, or two terms with the same sparse labels.
Term Contractor::elementwise(Term lhs, Term rhs, const Labels &kept, bool isDenseResult) {
  Labels dense = merged(lhs.dense, rhs.dense);
  if (hasAll(rhs.dense, lhs.dense) && !hasAll(lhs.dense, rhs.dense))
    dense = rhs.dense;
  else if (dense != lhs.dense)
    dense = merged(common(kept, dense), dense);
  Labels sparse = rhs.sparse == inOutputOrder(lhs.sparse) ? rhs.sparse : lhs.sparse;
  SmallVector<Value> factors;
  for (Term *term : {&lhs, &rhs}) {
    if (!hasAll(kept, sparse + dense))
      term->value = builder_.widen(term->value);
    factors.push_back(builder_.grouped(*term, separate(sparse), separate(dense)));
  }
  return builder_.summed({builder_.apply<MultiplyOp>(factors), sparse, dense}, kept, isDenseResult);
}

Term Contractor::denseTimesDense(const Term &lhs, const Term &rhs, const Labels &kept) {
  Roles roles(lhs.dense, rhs.dense, kept);
  if (roles.inner.empty() || (roles.rows.empty() && roles.columns.empty()))
    return elementwise(lhs, rhs, kept, false);
  if (comesLater(roles.rows, roles.columns))
    return denseTimesDense(rhs, lhs, kept);
  Groups batch = optionalGroup(roles.batch);
  Value product = builder_.apply<MatmulOp>(
      {builder_.grouped(lhs, {}, chain({batch, {roles.rows, roles.inner}})),
       builder_.grouped(rhs, {}, chain({batch, {roles.inner, roles.columns}}))});
  return builder_.ungrouped(product, {}, chain({batch, {roles.rows, roles.columns}}));
}

Term Contractor::sparseTimesSparse(Term lhs, Term rhs, const Labels &kept, bool isDenseResult) {
  lhs = builder_.sparsified(lhs, rhs.sparse);
  rhs = builder_.sparsified(rhs, lhs.sparse);
  Roles roles(lhs.sparse, rhs.sparse, kept);
  if (roles.rows.empty() && roles.columns.empty())
    return elementwise(lhs, rhs, kept, isDenseResult);
  if (roles.rows.empty() || comesLater(roles.rows, roles.columns)) {
    std::swap(lhs, rhs);
    roles = Roles(lhs.sparse, rhs.sparse, kept);
  }
  Labels heads = merged(lhs.dense, rhs.dense);
  lhs = builder_.stretched(lhs, heads);
  rhs = builder_.stretched(rhs, heads);

  // The positions of a huge factor cannot be counted in 64 bits, so where it can be helped its last
  // dimension is one label. To that end, a factor that only scales becomes a diagonal matrix.
  bool scales = roles.inner.empty() && roles.columns.empty() && !roles.batch.empty();
  if (scales) {
    roles.inner = roles.columns = {roles.batch.back()};
    roles.batch.pop_back();
  }
  Groups batch = optionalGroup(roles.batch);
  auto factor = [&](const Term &term, const Groups &matrix) {
    return builder_.grouped(term, chain({batch, matrix}), separate(heads));
  };
  Value left = roles.inner.size() > 1 && roles.rows.size() == 1
                   ? builder_.apply<TransposeOp>(factor(lhs, {roles.inner, roles.rows}))
                   : factor(lhs, {roles.rows, roles.inner});
  Value right =
      scales
          ? builder_.make<DiagonalOp>(builder_.valueType(batch.size() + 2, heads.size(), rhs.value),
                                      factor(rhs, {roles.inner}))
          : factor(rhs, {roles.inner, roles.columns});
  Value product = builder_.apply<MatmulOp>({left, right});
  return builder_.summed(
      builder_.ungrouped(product, chain({batch, {roles.rows, roles.columns}}), separate(heads)),
      kept);
}

Term Contractor::sparseTimesDense(const Term &lhs, const Term &rhs, const Labels &kept,
                                  bool isDenseResult) {
  Roles roles(lhs.sparse, without(rhs.dense, lhs.dense), kept);
  if (roles.inner.empty())
    return entryByEntry(lhs, rhs, kept);
  // Entries are cheaper to move now than blocks are later.
  roles.rows = inOutputOrder(roles.rows);
  // The dense labels of a hybrid are heads, each with a product of its own.
  Term factor = builder_.stretched(rhs, roles.batch + roles.inner + lhs.dense + roles.columns);
  Labels rows = roles.batch + roles.rows;
  if (!order_.mayBeDense(rows))
    return builder_.summed(byStoredRows(lhs, factor, roles), kept);
  Term product = byAllRows(lhs, factor, roles);
  if (!isDenseResult) {
    Term sorted = builder_.transposed(lhs, rows + roles.inner, lhs.dense);
    Value reached = builder_.reshapePattern(builder_.groupEntries(sorted, rows).pattern,
                                            builder_.sizesOfGroups(separate(rows)));
    Labels dense = lhs.dense + roles.columns;
    product = {builder_.withValues(reached, readAt(reached, rows, product, separate(dense))), rows,
               dense};
  }
  return builder_.summed(product, kept);
}

Value Contractor::readAt(Value pattern, const Labels &sparse, const Term &tensor,
                         const Groups &dense) {
  Groups leading = sparse.empty() ? Groups(1) : separate(sparse);
  return builder_.readAt(pattern, builder_.grouped(tensor, {}, chain({leading, dense})));
}

/// No sparse label is summed, so the pattern stays and the entries are a batch.
Term Contractor::entryByEntry(const Term &lhs, const Term &rhs, const Labels &kept) {
  Value pattern = builder_.patternOf(lhs.value);
  Term entries = builder_.entriesAsTensor(lhs);
  Label entry = entries.dense[0];
  Term factor = rhs;
  if (Labels dense = without(rhs.dense, lhs.sparse); dense != rhs.dense)
    factor = {readAt(pattern, lhs.sparse, rhs, separate(dense)), {}, entry + dense};
  Term product = denseTimesDense(entries, factor, entry + kept);
  Labels dense = without(product.dense, {entry});
  return {builder_.withValues(pattern, builder_.transposed(product, {}, entry + dense).value),
          lhs.sparse, dense};
}

std::optional<Term> Contractor::inOnePass(ArrayRef<Term> terms) {
  const Term *sparse = llvm::find_if(terms, std::mem_fn(&Term::isSparse));
  if (terms.size() < 3 || sparse == terms.end() || sparse->sparse.size() < 3 ||
      !sparse->dense.empty())
    return std::nullopt;
  Labels features = without(output_, sparse->sparse);
  auto hasRows = [&](const Term &term) {
    return &term == sparse ||
           (!term.isSparse() && term.dense.size() > features.size() &&
            hasAll(term.dense, features) && hasAll(sparse->sparse + features, term.dense));
  };
  if (features.empty() || !llvm::all_of(terms, hasRows))
    return std::nullopt;

  Value pattern = builder_.patternOf(sparse->value);
  Value product =
      builder_.pad(builder_.valuesOf(sparse->value), 0, static_cast<int>(features.size()));
  for (const Term &term : terms)
    if (&term != sparse)
      product = builder_.map<plan::MultiplyOp>(
          {product, readAt(pattern, sparse->sparse, term, separate(features))});
  Groups rows = separate(sparse->sparse);
  for (Labels &row : rows)
    row = common(row, output_);
  return builder_.ungrouped(builder_.reduceAt(pattern, product, builder_.sizesOfGroups(rows)), {},
                            chain({rows, separate(features)}));
}

/// Gives a tensor.
Term Contractor::byAllRows(const Term &lhs, const Term &rhs, const Roles &roles) {
  Groups batch = optionalGroup(roles.batch);
  Groups heads = optionalGroup(lhs.dense);
  Value product = builder_.apply<MatmulOp>(
      {builder_.grouped(lhs, chain({batch, {roles.rows, roles.inner}}), heads),
       builder_.grouped(rhs, {}, chain({batch, {roles.inner}, heads, {roles.columns}}))});
  return builder_.ungrouped(product, {}, chain({batch, {roles.rows}, heads, {roles.columns}}));
}

/// Multiplies by a matrix that has only the rows and columns in which something is stored, and so
/// costs the entries however large the dimensions are. All its plans are of patterns alone.
Term Contractor::byStoredRows(const Term &lhs, const Term &rhs, const Roles &roles) {
  Labels rows = inOutputOrder(roles.batch + roles.rows);
  Term sorted = builder_.transposed(lhs, rows + roles.inner, lhs.dense);
  GraphBuilder::Planned byRow = builder_.groupEntries(sorted, rows);
  GraphBuilder::Planned byColumn = builder_.groupEntries(sorted, roles.batch + roles.inner);
  // [rows, entries] times [entries, columns] has the entries of `sorted`, in their order.
  Type type = builder_.patternType(2);
  Value entryRows = builder_.make<MembersOp>(type, byRow.plan);
  Value entryColumns =
      builder_.transposePattern(builder_.make<MembersOp>(type, byColumn.plan), {1, 0}).pattern;
  Value matrix = builder_
                     .build<ProductOp>({PlanType::get(builder_.getContext(), "product"), type},
                                       {entryRows, entryColumns})
                     ->getResult(1);

  Groups block = chain({separate(lhs.dense), {roles.columns}});
  Value values = builder_.spmm(matrix, builder_.valuesOf(sorted.value),
                               readAt(byColumn.pattern, sorted.sparse, rhs, block));
  Labels dense = lhs.dense + roles.columns;
  values = builder_.reshape(values, SizeList{builder_.entriesOf(byRow.pattern)} +
                                        builder_.sizesOfGroups(separate(dense)));
  Value pattern = builder_.reshapePattern(byRow.pattern, builder_.sizesOfGroups(separate(rows)));
  return {builder_.withValues(pattern, values), rows, dense};
}

Term Contractor::sampledProduct(Term lhs, Term rhs, const Term &mask, const Labels &kept,
                                bool isDenseResult) {
  if (has(lhs.dense, without(mask.sparse, common(lhs.dense, rhs.dense)).back()))
    std::swap(lhs, rhs);
  Labels shared = common(lhs.dense, rhs.dense);
  Labels rows = without(common(mask.sparse, lhs.dense), shared);
  Labels columns = without(common(mask.sparse, rhs.dense), shared);
  Labels inner = without(shared, kept + mask.labels());
  Groups batch = optionalGroup(common(mask.sparse, shared));
  Groups heads = optionalGroup(without(shared, inner + mask.sparse));

  Groups matrices = chain({batch, {rows, columns}});
  Value scores = builder_.make<MaskedMatmulOp>(
      builder_.valueType(matrices.size(), heads.size(), lhs.value),
      {builder_.grouped(lhs, {}, chain({batch, {rows}, heads, {inner}})),
       builder_.grouped(rhs, {}, chain({batch, {inner}, heads, {columns}})),
       builder_.grouped(mask, matrices, separate(mask.dense))});
  Term sampled = builder_.ungrouped(scores, matrices, heads);
  Term weights = builder_.transposed(mask, sampled.sparse, mask.dense);
  // On the very same pattern, the product needs no intersection.
  sampled.value =
      builder_.withValues(builder_.patternOf(weights.value), builder_.valuesOf(sampled.value));
  return product(weights, sampled, kept, isDenseResult);
}

} // namespace sparse_mlir::compiler::sparse
