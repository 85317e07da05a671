// Written by scripts/runtime-calls from dialects/Plan/Edges.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Grouping;

/// `plan.edge_map`: One pass over the edges.
struct EdgeMapCall : Call {
  using Self = EdgeMapCall;
  Shape space() const { return sizesAt(0); }
  OperandRange<Object &> inputs() const {
    return {*this, &Self::objectAt<Object>, 1, operandCount()};
  }
  int64_t kernel() const { return required(integerNamed("kernel")); }
  std::span<const int64_t> ports() const { return required(integersNamed("ports")); }
  bool product() const { return flagNamed("product"); }
  int outputsCount() const { return resultCount(); }
  const ValueType &outputsType(int index) const { return typeAt(index); }
  bool wantsOutputs(int index) const { return isUsedAt(index); }
  Tensor &setOutputs(int index, Ref<Tensor> value) const { return setAt(index, std::move(value)); }
};
void execute(const EdgeMapCall &call);

/// `plan.edge_map_fits`: 1 if `edge_map` can take these operands and is worth it, or else 0.
struct EdgeMapFitsCall : Call {
  using Self = EdgeMapFitsCall;
  Shape space() const { return sizesAt(0); }
  OperandRange<Object &> inputs() const {
    return {*this, &Self::objectAt<Object>, 1, operandCount()};
  }
  int64_t rank() const { return required(integerNamed("rank")); }
  std::span<const int64_t> ports() const { return required(integersNamed("ports")); }
  std::span<const int64_t> equal() const { return required(integersNamed("equal")); }
  void setResult(int64_t value) const { setAt(0, Tensor::ofIntegers({value}, 0)); }
};
void execute(const EdgeMapFitsCall &call);

/// `plan.places`: The grouping behind `read_at` and `reduce_at`.
struct PlanPlacesCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape shape() const { return sizesAt(1); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanPlacesCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
