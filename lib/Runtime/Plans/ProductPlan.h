// The symbolic phase of sparse times sparse.
#pragma once

#include "Alignment.h"

namespace sparse_mlir::runtime {

/// Restates a product of two patterns as one of plain matrices, with the entries in the same order.
/// A batch is stacked, a vector is a row or a column, and a dimension that is far larger than the
/// count of entries is numbered anew, so that kernels may take memory for each row and column.
class ProductPlan final : public Plan {
public:
  int64_t bytes() const override;

  Ref<Pattern> lhs, rhs, result;
  /// How many copies of the first operand `lhs` stacks, for a batch that shares it.
  int64_t lhsCopies = 1;
  /// The entries of the first operand.
  int64_t lhsEntries = 0;
  /// Whether `result` was given, and is not the pattern of the whole product.
  bool isMasked = false;
  /// Set if the mask is so full that the whole product is cheaper: that product's plan, and the
  /// alignment of its pattern to the mask.
  Ref<ProductPlan> whole;
  Ref<Alignment> wholeToMask;
  /// Whether a product has been computed with it.
  mutable std::atomic<bool> isUsed = false;
};

struct PlannedProduct {
  Ref<ProductPlan> plan;
  Ref<Pattern> pattern;
};

/// Fails, giving both shapes, unless they fit.
Shape productShape(const Shape &lhs, const Shape &rhs);
/// These do what the `plan` ops `product` and `product_at` do.
PlannedProduct planProduct(Context &context, Pattern &lhs, Pattern &rhs);
Ref<ProductPlan> planProductAt(Context &context, Pattern &lhs, Pattern &rhs, Pattern &mask);
/// The numeric phase, as the op `spgemm` does it.
Ref<Tensor> multiplyValues(Context &context, const ProductPlan &plan, const Tensor &lhs,
                           const Tensor &rhs);

/// The sizes of one side of `matmul`. A vector has no `outer`.
struct FactorShape {
  static FactorShape ofLhs(const Shape &shape);
  static FactorShape ofRhs(const Shape &shape);

  Shape batch, outer;
  int64_t inner;
};

} // namespace sparse_mlir::runtime
