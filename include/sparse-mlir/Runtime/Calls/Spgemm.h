// Written by scripts/runtime-calls from dialects/Plan/Spgemm.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class ProductPlan;

/// `plan.product`: The positions that a product of two patterns reaches.
struct PlanProductCall : Call {
  Pattern &lhs() const { return objectAt<Pattern>(0); }
  Pattern &rhs() const { return objectAt<Pattern>(1); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<ProductPlan> T = ProductPlan>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanProductCall &call);

/// `plan.product_at`: `plan.product` for a result whose pattern is given.
struct PlanProductAtCall : Call {
  Pattern &lhs() const { return objectAt<Pattern>(0); }
  Pattern &rhs() const { return objectAt<Pattern>(1); }
  Pattern &mask() const { return objectAt<Pattern>(2); }
  template <std::same_as<ProductPlan> T = ProductPlan>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanProductAtCall &call);

/// `plan.product_within`: `plan.product`, without the positions that the mask lacks.
struct PlanProductWithinCall : Call {
  Pattern &lhs() const { return objectAt<Pattern>(0); }
  Pattern &rhs() const { return objectAt<Pattern>(1); }
  Pattern &mask() const { return objectAt<Pattern>(2); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<ProductPlan> T = ProductPlan>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanProductWithinCall &call);

/// `plan.spgemm`: Sparse times sparse, and its gradients.
struct SpgemmCall : Call {
  template <std::same_as<ProductPlan> T = ProductPlan>
  T &plan() const { return objectAt<T>(0); }
  Tensor &first() const { return tensorAt(1); }
  Tensor &second() const { return tensorAt(2); }
  enum class Gives : uint8_t { Result, Lhs, Rhs };
  Gives gives() const { return static_cast<Gives>(choiceNamed("gives", {"result", "lhs", "rhs"})); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const SpgemmCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
