// An edge value as a sum of terms, to each of which a linear map can be applied apart.
#pragma once

#include "Edges.h"

namespace sparse_mlir::compiler::plan {

struct Term {
  /// One number for each edge, that the term is multiplied or divided by.
  struct Scale {
    Value factor;
    bool divides;
  };

  Value value;
  bool isNegated = false;
  SmallVector<Scale, 1> scales = {};

  /// `other` with this term's scales, but not its sign.
  Value scaled(GraphBuilder &builder, Value other) const;
};
using Terms = SmallVector<Term, 4>;

/// Opens up the sums, differences, negations and scalings that `value` is made of, where `opens`
/// agrees. Terms may broadcast with each other. It looks at no more than a few ops.
Terms termsOf(Edges &edges, Value value, function_ref<bool(Value)> opens);

/// Adds `term` to `total`, which may be null.
void accumulate(GraphBuilder &builder, Value &total, Value term, bool isNegated = false);

/// The right factor of a `gemm` of rows and one matrix of real numbers, as it is multiplied.
Value weightOf(GraphBuilder &builder, GemmOp op);
bool hasWeight(GemmOp op);

} // namespace sparse_mlir::compiler::plan
