// Written by scripts/runtime-calls from dialects/Plan/Softmax.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

/// `plan.cross_entropy`: As `sparse.cross_entropy`.
struct CrossEntropyCall : Call {
  Tensor &logits() const { return tensorAt(0); }
  Tensor &labels() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const CrossEntropyCall &call);

/// `plan.cross_entropy_grad`: The gradient of `cross_entropy`.
struct CrossEntropyGradCall : Call {
  Tensor &logits() const { return tensorAt(0); }
  Tensor &labels() const { return tensorAt(1); }
  Tensor &dout() const { return tensorAt(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const CrossEntropyGradCall &call);

/// `plan.log_softmax`: `sparse.log_softmax` of a tensor.
struct LogSoftmaxCall : Call {
  Tensor &input() const { return tensorAt(0); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const LogSoftmaxCall &call);

/// `plan.row_softmax`: `softmax`, or with `log` `log_softmax`, along a pattern's last dimension.
struct RowSoftmaxCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  bool log() const { return flagNamed("log"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const RowSoftmaxCall &call);

/// `plan.row_softmax_grad`: The gradient of `row_softmax`, from its result.
struct RowSoftmaxGradCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &out() const { return tensorAt(1); }
  Tensor &dout() const { return tensorAt(2); }
  bool log() const { return flagNamed("log"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const RowSoftmaxGradCall &call);

/// `plan.softmax`: `sparse.softmax` of a tensor.
struct SoftmaxCall : Call {
  Tensor &input() const { return tensorAt(0); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const SoftmaxCall &call);

/// `plan.softmax_grad`: `row_softmax_grad` along an axis of a tensor.
struct SoftmaxGradCall : Call {
  Tensor &out() const { return tensorAt(0); }
  Tensor &dout() const { return tensorAt(1); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  bool log() const { return flagNamed("log"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const SoftmaxGradCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
