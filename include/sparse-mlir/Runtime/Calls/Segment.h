// Written by scripts/runtime-calls from dialects/Plan/Segment.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Grouping;

/// `plan.grouped_gemm`: Each row times the matrix of its group.
struct GroupedGemmCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &plan() const { return objectAt<T>(0); }
  Tensor &input() const { return tensorAt(1); }
  Tensor &weights() const { return tensorAt(2); }
  template <std::same_as<Grouping> T = Grouping>
  T *rows() const { return 3 < operandCount() ? &objectAt<T>(3) : nullptr; }
  bool transposeWeights() const { return flagNamed("transpose_weights"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const GroupedGemmCall &call);

/// `plan.grouped_outer`: Adds up the outer products of each group's rows: the gradient of the
/// weights.
struct GroupedOuterCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &plan() const { return objectAt<T>(0); }
  Tensor &lhs() const { return tensorAt(1); }
  Tensor &rhs() const { return tensorAt(2); }
  template <std::same_as<Grouping> T = Grouping>
  T *rows() const { return 3 < operandCount() ? &objectAt<T>(3) : nullptr; }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const GroupedOuterCall &call);

/// `plan.group_sizes`: How many items each group has.
struct PlanGroupSizesCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &plan() const { return objectAt<T>(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanGroupSizesCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
