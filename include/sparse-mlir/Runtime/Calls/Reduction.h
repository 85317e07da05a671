// Written by scripts/runtime-calls from dialects/Plan/Reduction.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Grouping;

/// `plan.argmax`: The position of the first largest element along an axis of a tensor.
struct ArgmaxCall : Call {
  Tensor &input() const { return tensorAt(0); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ArgmaxCall &call);

/// `plan.argmax_at`: `argmax` along a pattern's last dimension, absent entries being 0.
struct ArgmaxAtCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ArgmaxAtCall &call);

/// `plan.cofactors`: For each element the product of the others along an axis: the gradient of
/// `prod`.
struct CofactorsCall : Call {
  using Self = CofactorsCall;
  Tensor &input() const { return tensorAt(0); }
  OperandRange<Tensor &> directions() const { return {*this, &Self::tensorAt, 1, operandCount()}; }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const CofactorsCall &call);

/// `plan.cumsum`: `sparse.cumsum`, or with `reverse` the same from the end, which is its gradient.
struct CumsumCall : Call {
  Tensor &input() const { return tensorAt(0); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  bool reverse() const { return flagNamed("reverse"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const CumsumCall &call);

/// `plan.collapse`: Shrinks dimensions to a size of 1.
struct PlanCollapseCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  std::span<const int64_t> axes() const { return required(integersNamed("axes")); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanCollapseCall &call);

/// `plan.members`: A grouping as a matrix, with a row for each group and a column for each item.
struct PlanMembersCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &plan() const { return objectAt<T>(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanMembersCall &call);

/// `plan.prod`: The product along an axis, which keeps a size of 1.
struct ProdCall : Call {
  Tensor &input() const { return tensorAt(0); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ProdCall &call);

/// `plan.reduce_at`: Reduces stored values along sparse dimensions: the gradient of `read_at`.
struct ReduceAtCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Shape shape() const { return sizesAt(2); }
  enum class Reduce : uint8_t { Sum, Max, Min };
  Reduce reduce() const {
    return static_cast<Reduce>(choiceNamed("reduce", {"sum", "max", "min"}));
  }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ReduceAtCall &call);

/// `plan.reduce_to`: Reduces a tensor to a shape that broadcasts to its own.
struct ReduceToCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Shape shape() const { return sizesAt(1); }
  enum class Reduce : uint8_t { Sum, Max, Min };
  Reduce reduce() const {
    return static_cast<Reduce>(choiceNamed("reduce", {"sum", "max", "min"}));
  }
  bool orZero() const { return flagNamed("or_zero"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ReduceToCall &call);

/// `plan.row_cofactors`: `cofactors` in each row of a matrix.
struct RowCofactorsCall : Call {
  using Self = RowCofactorsCall;
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &input() const { return tensorAt(1); }
  OperandRange<Tensor &> directions() const { return {*this, &Self::tensorAt, 2, operandCount()}; }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const RowCofactorsCall &call);

/// `plan.row_prod`: The product of the values in each row of a matrix.
struct RowProdCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &input() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const RowProdCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
