// Written by scripts/runtime-calls from dialects/Plan/Search.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

/// `plan.knn_graph`: As `sparse.knn_graph`.
struct PlanKnnGraphCall : Call {
  Tensor &points() const { return tensorAt(0); }
  Tensor *batch() const { return 1 < operandCount() ? &tensorAt(1) : nullptr; }
  int64_t k() const { return required(integerNamed("k")); }
  bool loops() const { return flagNamed("loops"); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanKnnGraphCall &call);

/// `plan.radius_graph`: As `sparse.radius_graph`.
struct PlanRadiusGraphCall : Call {
  Tensor &points() const { return tensorAt(0); }
  Tensor &radius() const { return tensorAt(1); }
  Tensor *batch() const { return 2 < operandCount() ? &tensorAt(2) : nullptr; }
  bool loops() const { return flagNamed("loops"); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanRadiusGraphCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
