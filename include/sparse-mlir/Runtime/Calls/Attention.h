// Written by scripts/runtime-calls from dialects/Plan/Attention.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

/// `plan.attend`: Scores, `row_softmax`, `dropout` and `spmm`, with nothing stored for an entry.
struct AttendCall : Call {
  using Self = AttendCall;
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  OperandRange<Tensor &> tensors() const { return {*this, &Self::tensorAt, 1, operandCount()}; }
  int64_t headDims() const { return integerNamed("head_dims").value_or(0); }
  std::optional<double> scale() const { return numberNamed("scale"); }
  bool additive() const { return flagNamed("additive"); }
  double slope() const { return numberNamed("slope").value_or(0.0); }
  bool keyBias() const { return flagNamed("key_bias"); }
  bool bias() const { return flagNamed("bias"); }
  bool dropout() const { return flagNamed("dropout"); }
  double rate() const { return numberNamed("rate").value_or(0.0); }
  int64_t streamAttribute() const { return integerNamed("stream").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  bool wantsResult() const { return isUsedAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &normalizersType() const { return typeAt(1); }
  bool wantsNormalizers() const { return isUsedAt(1); }
  Tensor &setNormalizers(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
};
void execute(const AttendCall &call);

/// `plan.attend_grad`: The gradients of `attend`.
struct AttendGradCall : Call {
  using Self = AttendGradCall;
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  OperandRange<Tensor &> tensors() const { return {*this, &Self::tensorAt, 1, operandCount()}; }
  int64_t headDims() const { return integerNamed("head_dims").value_or(0); }
  std::optional<double> scale() const { return numberNamed("scale"); }
  bool additive() const { return flagNamed("additive"); }
  double slope() const { return numberNamed("slope").value_or(0.0); }
  bool keyBias() const { return flagNamed("key_bias"); }
  bool bias() const { return flagNamed("bias"); }
  bool dropout() const { return flagNamed("dropout"); }
  double rate() const { return numberNamed("rate").value_or(0.0); }
  int64_t streamAttribute() const { return integerNamed("stream").value_or(0); }
  int gradientsCount() const { return resultCount(); }
  const ValueType &gradientsType(int index) const { return typeAt(index); }
  bool wantsGradients(int index) const { return isUsedAt(index); }
  Tensor &setGradients(int index, Ref<Tensor> value) const {
    return setAt(index, std::move(value));
  }
};
void execute(const AttendGradCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
