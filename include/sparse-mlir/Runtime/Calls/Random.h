// Written by scripts/runtime-calls from dialects/Plan/Random.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Picks;

/// `plan.dropout`: `sparse.dropout` of a tensor.
struct DropoutCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Tensor &seed() const { return tensorAt(1); }
  Tensor *enabled() const { return 2 < operandCount() ? &tensorAt(2) : nullptr; }
  double rate() const { return numberNamed("rate").value_or(0.5); }
  int64_t streamAttribute() const { return integerNamed("stream").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const DropoutCall &call);

/// `plan.fold_seed`: Hashes a seed and an integer into a new seed.
struct FoldSeedCall : Call {
  Tensor &seed() const { return tensorAt(0); }
  Tensor &value() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const FoldSeedCall &call);

/// `plan.sample_neighbors`: The pattern and the sources of `sparse.sample_neighbors`.
struct PlanSampleNeighborsCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &nodes() const { return tensorAt(1); }
  Tensor &seed() const { return tensorAt(2); }
  int64_t k() const { return required(integerNamed("k")); }
  int64_t streamAttribute() const { return integerNamed("stream").value_or(0); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Picks> T = Picks>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
  const ValueType &sourcesType() const { return typeAt(2); }
  bool wantsSources() const { return isUsedAt(2); }
  Tensor &setSources(Ref<Tensor> value) const { return setAt(2, std::move(value)); }
};
void execute(const PlanSampleNeighborsCall &call);

/// `plan.random_normal`: `sparse.random_normal` in a shape.
struct RandomNormalCall : Call {
  Tensor &seed() const { return tensorAt(0); }
  Shape shape() const { return sizesAt(1); }
  int64_t streamAttribute() const { return integerNamed("stream").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const RandomNormalCall &call);

/// `plan.random_uniform`: `sparse.random_uniform` in a shape.
struct RandomUniformCall : Call {
  Tensor &seed() const { return tensorAt(0); }
  Shape shape() const { return sizesAt(1); }
  int64_t streamAttribute() const { return integerNamed("stream").value_or(0); }
  double low() const { return numberNamed("low").value_or(0.0); }
  double high() const { return numberNamed("high").value_or(1.0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const RandomUniformCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
