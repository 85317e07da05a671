// Written by scripts/runtime-calls from dialects/Plan/Selection.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Picks;

/// `plan.add_range`: `base` plus a `fill_range` of its shape, in place if nothing else needs it.
struct AddRangeCall : Call {
  Tensor &base() const { return tensorAt(0); }
  Tensor &input() const { return tensorAt(1); }
  Shape range() const { return sizesAt(2); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  int64_t step() const { return required(integerNamed("step")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const AddRangeCall &call);

/// `plan.argsort`: The positions of `sparse.sort` along the last dimension.
struct ArgsortCall : Call {
  Tensor &input() const { return tensorAt(0); }
  bool descending() const { return flagNamed("descending"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ArgsortCall &call);

/// `plan.diagonal_shape`: The shape of the diagonals of matrices, or with `inverse` of the square
/// matrices.
struct DiagonalShapeCall : Call {
  Shape shape() const { return sizesAt(0); }
  int64_t offset() const { return integerNamed("offset").value_or(0); }
  bool inverse() const { return flagNamed("inverse"); }
  void setResult(const Shape &value) const { setAt(0, Tensor::ofIntegers(value, 1)); }
};
void execute(const DiagonalShapeCall &call);

/// `plan.fill_range`: Puts a tensor at a range among `size` slices of zeros: the gradient of
/// `read_range`.
struct FillRangeCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Shape range() const { return sizesAt(1); }
  int64_t size() const { return countAt(2); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  int64_t step() const { return required(integerNamed("step")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const FillRangeCall &call);

/// `plan.join`: `concat` of tensors, whose sizes along the axis add up to `size`.
struct JoinCall : Call {
  using Self = JoinCall;
  int64_t size() const { return countAt(0); }
  OperandRange<Tensor &> parts() const { return {*this, &Self::tensorAt, 1, operandCount()}; }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const JoinCall &call);

/// `plan.permute`: Reads each line at the positions of an `argsort`, or with `inverse` writes it
/// there.
struct PermuteCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Tensor &positions() const { return tensorAt(1); }
  bool inverse() const { return flagNamed("inverse"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const PermuteCall &call);

/// `plan.pick`: Gives each entry of a plan's result the value of the entry that it comes from.
struct PickCall : Call {
  template <std::same_as<Picks> T = Picks>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const PickCall &call);

/// `plan.concat_pattern`: `concat` of patterns, which picks from their values one after the other.
struct PlanConcatCall : Call {
  using Self = PlanConcatCall;
  OperandRange<Pattern &> parts() const {
    return {*this, &Self::objectAt<Pattern>, 0, operandCount()};
  }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Picks> T = Picks>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanConcatCall &call);

/// `plan.diagonal`: The entries on a diagonal of the last two dimensions, as vectors.
struct PlanDiagonalCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  int64_t offset() const { return integerNamed("offset").value_or(0); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Picks> T = Picks>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanDiagonalCall &call);

/// `plan.embed`: Lays vectors on a diagonal of matrices of `shape`, in the same order.
struct PlanEmbedCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape shape() const { return sizesAt(1); }
  int64_t offset() const { return integerNamed("offset").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanEmbedCall &call);

/// `plan.prune`: The entries that `prune` keeps.
struct PlanPruneCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  double threshold() const { return required(numberNamed("threshold")); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Picks> T = Picks>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanPruneCall &call);

/// `plan.slice_pattern`: `read_range` of a pattern.
struct PlanSliceCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape range() const { return sizesAt(1); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  int64_t step() const { return required(integerNamed("step")); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Picks> T = Picks>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanSliceCall &call);

/// `plan.top_k`: The entries that `top_k` keeps.
struct PlanTopKCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  int64_t k() const { return required(integerNamed("k")); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  bool magnitude() const { return flagNamed("magnitude"); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Picks> T = Picks>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanTopKCall &call);

/// `plan.read_range`: The slices of a tensor at a range, which is a first position and a length.
struct ReadRangeCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Shape range() const { return sizesAt(1); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  int64_t step() const { return required(integerNamed("step")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ReadRangeCall &call);

/// `plan.slice_range`: The first position and the length of a Python slice of `size` positions.
struct SliceRangeCall : Call {
  int64_t size() const { return countAt(0); }
  int64_t start() const { return signedCountAt(1); }
  int64_t stop() const { return signedCountAt(2); }
  int64_t step() const { return required(integerNamed("step")); }
  void setRange(const Shape &value) const { setAt(0, Tensor::ofIntegers(value, 1)); }
};
void execute(const SliceRangeCall &call);

/// `plan.unique`: As `sparse.unique`.
struct UniqueCall : Call {
  Tensor &input() const { return tensorAt(0); }
  const ValueType &distinctType() const { return typeAt(0); }
  bool wantsDistinct() const { return isUsedAt(0); }
  Tensor &setDistinct(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &placesType() const { return typeAt(1); }
  bool wantsPlaces() const { return isUsedAt(1); }
  Tensor &setPlaces(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
};
void execute(const UniqueCall &call);

/// `plan.unpick`: The gradient of `pick`: repeats add up, and an entry that was left out gets 0.
struct UnpickCall : Call {
  template <std::same_as<Picks> T = Picks>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const UnpickCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
