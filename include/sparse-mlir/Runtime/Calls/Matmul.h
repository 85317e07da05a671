// Written by scripts/runtime-calls from dialects/Plan/Matmul.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Grouping;

/// `plan.check_factors`: The tensor, if a dense and a sparse value of these shapes can be
/// multiplied.
struct CheckFactorsCall : Call {
  Tensor &input() const { return objectAt<Tensor>(0); }
  Shape dense() const { return sizesAt(1); }
  Shape sparse() const { return sizesAt(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const CheckFactorsCall &call);

/// `plan.gemm`: Dense times dense.
struct GemmCall : Call {
  Tensor &lhs() const { return tensorAt(0); }
  Tensor &rhs() const { return tensorAt(1); }
  Tensor *bias() const { return 2 < operandCount() ? &tensorAt(2) : nullptr; }
  bool transposeLhs() const { return flagNamed("transpose_lhs"); }
  bool transposeRhs() const { return flagNamed("transpose_rhs"); }
  bool relu() const { return flagNamed("relu"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const GemmCall &call);

/// `plan.gemm_with`: A product of two matrices that meets a third before it is stored.
struct GemmWithCall : Call {
  Tensor &lhs() const { return tensorAt(0); }
  Tensor &rhs() const { return tensorAt(1); }
  Tensor &other() const { return tensorAt(2); }
  Tensor *bias() const { return 3 < operandCount() ? &tensorAt(3) : nullptr; }
  bool transposeRhs() const { return flagNamed("transpose_rhs"); }
  bool relu() const { return flagNamed("relu"); }
  bool gates() const { return flagNamed("gates"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const GemmWithCall &call);

/// `plan.gather_columns`: The entries of a matrix, each with the group of its column for a column.
struct PlanGatherColumnsCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &plan() const { return objectAt<T>(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanGatherColumnsCall &call);

/// `plan.row_lengths`: How many entries each row has, with a size of 1 for the columns.
struct PlanRowLengthsCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanRowLengthsCall &call);

/// `plan.winners`: Which product each element of a `max` or `min` `spmm` comes from.
struct PlanWinnersCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &dense() const { return tensorAt(2); }
  enum class Reduce : uint8_t { Max, Min };
  Reduce reduce() const { return static_cast<Reduce>(choiceNamed("reduce", {"max", "min"})); }
  bool wantsByValue() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setByValue(Ref<T> value) const { return setAt(0, std::move(value)); }
  bool wantsByDense() const { return isUsedAt(1); }
  template <std::same_as<Grouping> T = Grouping>
  T &setByDense(Ref<T> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanWinnersCall &call);

/// `plan.sddmm`: Dot products of rows, at a pattern's positions.
struct SddmmCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &lhs() const { return tensorAt(1); }
  Tensor &rhs() const { return tensorAt(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const SddmmCall &call);

/// `plan.spmm`: Sparse times dense.
struct SpmmCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &dense() const { return tensorAt(2); }
  Tensor *bias() const { return 3 < operandCount() ? &tensorAt(3) : nullptr; }
  enum class Reduce : uint8_t { Sum, Mean, Max, Min };
  Reduce reduce() const {
    return static_cast<Reduce>(choiceNamed("reduce", {"sum", "mean", "max", "min"}));
  }
  bool relu() const { return flagNamed("relu"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const SpmmCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
