// Written by scripts/runtime-calls from dialects/Plan/Elementwise.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

/// `plan.add`: `x + y`.
struct AddCall : Call {
  Tensor &x() const { return tensorAt(0); }
  Tensor &y() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const AddCall &call);

/// `plan.divide`: `x / y`.
struct DivideCall : Call {
  Tensor &x() const { return tensorAt(0); }
  Tensor &y() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const DivideCall &call);

/// `plan.divide_grad`: `sparse.divide_grad` of tensors.
struct DivideGradCall : Call {
  Tensor &x() const { return objectAt<Tensor>(0); }
  Tensor &y() const { return tensorAt(1); }
  Tensor &out() const { return tensorAt(2); }
  Tensor &dout() const { return tensorAt(3); }
  const ValueType &dxType() const { return typeAt(0); }
  bool wantsDx() const { return isUsedAt(0); }
  Tensor &setDx(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &dyType() const { return typeAt(1); }
  bool wantsDy() const { return isUsedAt(1); }
  Tensor &setDy(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
};
void execute(const DivideGradCall &call);

/// `plan.fused`: Elementwise ops that become one generated kernel.
struct FusedCall : Call {
  using Self = FusedCall;
  OperandRange<Tensor &> inputs() const {
    return {*this, &Self::objectAt<Tensor>, 0, operandCount()};
  }
  int64_t kernel() const { return required(integerNamed("kernel")); }
  std::span<const int64_t> depends() const { return required(integersNamed("depends")); }
  std::span<const int64_t> summedTo() const { return required(integersNamed("summed_to")); }
  std::span<const int64_t> joins() const { return required(integersNamed("joins")); }
  std::span<const std::string> joinPlaces() const { return required(textsNamed("join_places")); }
  int outputsCount() const { return resultCount(); }
  const ValueType &outputsType(int index) const { return typeAt(index); }
  bool wantsOutputs(int index) const { return isUsedAt(index); }
  Tensor &setOutputs(int index, Ref<Tensor> value) const { return setAt(index, std::move(value)); }
};
void execute(const FusedCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
