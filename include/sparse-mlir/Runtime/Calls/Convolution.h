// Written by scripts/runtime-calls from dialects/Plan/Convolution.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Neighbours;

/// `plan.convolve`: Adds up each entry's neighbours, each times the weights of its tap.
struct ConvolveCall : Call {
  template <std::same_as<Neighbours> T = Neighbours>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &weights() const { return tensorAt(2); }
  int64_t groups() const { return required(integerNamed("groups")); }
  bool reverse() const { return flagNamed("reverse"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ConvolveCall &call);

/// `plan.correlate`: The gradient of `convolve` for its weights, which have the sizes `shape`.
struct CorrelateCall : Call {
  template <std::same_as<Neighbours> T = Neighbours>
  T &plan() const { return objectAt<T>(0); }
  Tensor &from() const { return tensorAt(1); }
  Tensor &to() const { return tensorAt(2); }
  Shape shape() const { return sizesAt(3); }
  int64_t groups() const { return required(integerNamed("groups")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const CorrelateCall &call);

/// `plan.neighbours`: For each entry of `to` and each tap of its window, the entry of `from` there.
struct PlanNeighboursCall : Call {
  Pattern &from() const { return objectAt<Pattern>(0); }
  Pattern &to() const { return objectAt<Pattern>(1); }
  Shape window() const { return sizesAt(2); }
  std::span<const int64_t> strides() const { return required(integersNamed("strides")); }
  std::span<const int64_t> padding() const { return required(integersNamed("padding")); }
  std::span<const int64_t> dilations() const { return required(integersNamed("dilations")); }
  bool submanifold() const { return flagNamed("submanifold"); }
  template <std::same_as<Neighbours> T = Neighbours>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanNeighboursCall &call);

/// `plan.windows`: The places of a sliding window at which it holds an entry of the pattern.
struct PlanWindowsCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape window() const { return sizesAt(1); }
  std::span<const int64_t> strides() const { return required(integersNamed("strides")); }
  std::span<const int64_t> padding() const { return required(integersNamed("padding")); }
  std::span<const int64_t> dilations() const { return required(integersNamed("dilations")); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanWindowsCall &call);

/// `plan.pool_max`: The largest of each entry's neighbours, and which entry that is, by channel.
struct PoolMaxCall : Call {
  template <std::same_as<Neighbours> T = Neighbours>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  bool wantsResult() const { return isUsedAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &winnersType() const { return typeAt(1); }
  bool wantsWinners() const { return isUsedAt(1); }
  Tensor &setWinners(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
};
void execute(const PoolMaxCall &call);

/// `plan.pool_mean`: The mean of each entry's neighbours, or with `reverse` the transpose of that
/// map.
struct PoolMeanCall : Call {
  template <std::same_as<Neighbours> T = Neighbours>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  bool reverse() const { return flagNamed("reverse"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const PoolMeanCall &call);

/// `plan.pool_route`: Reads values at the winners of a `pool_max`, or with `reverse` adds them
/// there.
struct PoolRouteCall : Call {
  template <std::same_as<Neighbours> T = Neighbours>
  T &plan() const { return objectAt<T>(0); }
  Tensor &winners() const { return tensorAt(1); }
  Tensor &values() const { return tensorAt(2); }
  bool reverse() const { return flagNamed("reverse"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const PoolRouteCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
