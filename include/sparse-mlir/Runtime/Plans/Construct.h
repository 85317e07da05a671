// Making patterns from indices and tensors, and reading their indices back. Each function that has
// the name of an op does what that does, and fails like it.
#pragma once

#include "sparse-mlir/Runtime/Core/Pattern.h"
#include "sparse-mlir/Runtime/Plans/Grouping.h"

namespace sparse_mlir::runtime {

/// A pattern, and which items make up each of its entries.
struct GroupedPattern {
  Ref<Grouping> grouping;
  Ref<Pattern> pattern;
};

struct PatternArrays;

/// Sorts entries in place and merges their repeats. If they have offsets beside their rows, and
/// no repeats, the pattern is made with the offsets alone.
GroupedPattern canonicalize(Context &context, PatternArrays entries);

GroupedPattern fromCoo(Context &context, const Tensor &coords, const Shape &shape);
GroupedPattern fromCsr(Context &context, const Tensor &offsets, const Tensor &columns,
                       const Shape &shape);
/// `starts` and `ends` have a row of ranges for each row of `shape`.
Ref<Pattern> fromRanges(Context &context, const Tensor &starts, const Tensor &ends,
                        const Shape &shape);
/// The pattern has the first `rank` dimensions of `dense`.
Ref<Pattern> nonzeros(Context &context, const Tensor &dense, int rank);
/// `[rank, nnz]` of `i64`.
Ref<Tensor> indices(Context &context, const Pattern &pattern);

GroupedPattern transpose(Context &context, Pattern &pattern, const Shape &permutation);
/// Swaps the last two dimensions.
GroupedPattern transposeMatrices(Context &context, Pattern &pattern);
Ref<Pattern> repeat(Context &context, Pattern &pattern, const Shape &batch);

} // namespace sparse_mlir::runtime
