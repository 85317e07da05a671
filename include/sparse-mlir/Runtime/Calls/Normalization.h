// Written by scripts/runtime-calls from dialects/Plan/Normalization.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

/// `plan.layer_norm`: `sparse.layer_norm` of a tensor.
struct LayerNormCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Tensor &scale() const { return tensorAt(1); }
  Tensor &bias() const { return tensorAt(2); }
  double epsilon() const { return required(numberNamed("epsilon")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const LayerNormCall &call);

/// `plan.layer_norm_grad`: The gradients of `layer_norm`.
struct LayerNormGradCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Tensor &scale() const { return tensorAt(1); }
  Tensor &dout() const { return tensorAt(2); }
  double epsilon() const { return required(numberNamed("epsilon")); }
  const ValueType &dinputType() const { return typeAt(0); }
  bool wantsDinput() const { return isUsedAt(0); }
  Tensor &setDinput(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &dscaleType() const { return typeAt(1); }
  bool wantsDscale() const { return isUsedAt(1); }
  Tensor &setDscale(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
  const ValueType &dbiasType() const { return typeAt(2); }
  bool wantsDbias() const { return isUsedAt(2); }
  Tensor &setDbias(Ref<Tensor> value) const { return setAt(2, std::move(value)); }
};
void execute(const LayerNormGradCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
