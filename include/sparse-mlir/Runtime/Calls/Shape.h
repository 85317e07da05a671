// Written by scripts/runtime-calls from dialects/Plan/Shape.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Picks;

/// `plan.add_sizes`: The sum of sizes.
struct AddSizesCall : Call {
  using Self = AddSizesCall;
  OperandRange<int64_t> sizes() const { return {*this, &Self::countAt, 0, operandCount()}; }
  void setResult(int64_t value) const { setAt(0, Tensor::ofIntegers({value}, 0)); }
};
void execute(const AddSizesCall &call);

/// `plan.broadcast`: Stretches a tensor to a shape.
struct BroadcastCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Shape shape() const { return sizesAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const BroadcastCall &call);

/// `plan.check_fits`: The tensor, if its leading dimensions broadcast to the pattern's.
struct CheckFitsCall : Call {
  Tensor &input() const { return objectAt<Tensor>(0); }
  Pattern &pattern() const { return objectAt<Pattern>(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const CheckFitsCall &call);

/// `plan.check_shape`: The operand, if it has the shape; `what` names it in the error.
struct CheckShapeCall : Call {
  Object &input() const { return objectAt<Object>(0); }
  Shape shape() const { return sizesAt(1); }
  std::string_view what() const { return required(textNamed("what")); }
  const ValueType &resultType() const { return typeAt(0); }
  Object &setResult(Ref<Object> value) const { return setAt(0, std::move(value)); }
};
void execute(const CheckShapeCall &call);

/// `plan.check_sizes`: Fails as the op that `rule` names would on operands of these shapes.
struct CheckSizesCall : Call {
  using Self = CheckSizesCall;
  OperandRange<Shape> shapes() const { return {*this, &Self::signedSizesAt, 0, operandCount()}; }
  enum class Rule : uint8_t { Elementwise, Broadcast, Refine, CheckShape, CheckFits, ReadAt,
      Patterns, Gemm, Spmm, Sddmm, Join };
  Rule rule() const {
    return static_cast<Rule>(choiceNamed("rule", {"elementwise", "broadcast", "refine",
        "check_shape", "check_fits", "read_at", "patterns", "gemm", "spmm", "sddmm", "join"}));
  }
  int64_t headDims() const { return integerNamed("head_dims").value_or(0); }
  std::optional<std::string_view> what() const { return textNamed("what"); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
};
void execute(const CheckSizesCall &call);

/// `plan.constant`: `arith.constant` of a tensor.
struct ConstantCall : Call {
  std::span<const int64_t> shape() const { return required(integersNamed("shape")); }
  std::string_view bytes() const { return required(textNamed("bytes")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ConstantCall &call);

/// `plan.count_elements`: The product of sizes.
struct CountElementsCall : Call {
  Shape shape() const { return sizesAt(0); }
  void setResult(int64_t value) const { setAt(0, Tensor::ofIntegers({value}, 0)); }
};
void execute(const CountElementsCall &call);

/// `plan.infer_sizes`: The shape that `reshape` to `sizes`, one of which may be -1, gives `shape`.
struct InferSizesCall : Call {
  Shape shape() const { return sizesAt(0); }
  Shape sizes() const { return signedSizesAt(1); }
  void setResult(const Shape &value) const { setAt(0, Tensor::ofIntegers(value, 1)); }
};
void execute(const InferSizesCall &call);

/// `plan.iota`: A vector that counts from 0.
struct IotaCall : Call {
  Shape shape() const { return sizesAt(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const IotaCall &call);

/// `plan.make_shape`: Sizes put together on the host.
struct MakeShapeCall : Call {
  using Self = MakeShapeCall;
  OperandRange<Shape> sources() const { return {*this, &Self::signedSizesAt, 0, operandCount()}; }
  std::span<const int64_t> sizes() const { return required(integersNamed("sizes")); }
  std::span<const int64_t> picks() const { return required(integersNamed("picks")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const MakeShapeCall &call);

/// `plan.broadcast_pattern`: `broadcast` of a pattern.
struct PlanBroadcastCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape shape() const { return sizesAt(1); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Picks> T = Picks>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanBroadcastCall &call);

/// `plan.full`: Every position of a shape.
struct PlanFullCall : Call {
  Shape shape() const { return sizesAt(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanFullCall &call);

/// `plan.reshape_pattern`: The same entries, in the same order, in another shape.
struct PlanReshapeCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape shape() const { return sizesAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanReshapeCall &call);

/// `plan.refine`: The operand under another type, if it has the sizes that a type declared.
struct RefineCall : Call {
  Object &input() const { return objectAt<Object>(0); }
  std::span<const int64_t> sizes() const { return required(integersNamed("sizes")); }
  const ValueType &resultType() const { return typeAt(0); }
  Object &setResult(Ref<Object> value) const { return setAt(0, std::move(value)); }
};
void execute(const RefineCall &call);

/// `plan.reshape`: The same elements in another shape, one of whose sizes may be -1.
struct ReshapeCall : Call {
  Tensor &input() const { return objectAt<Tensor>(0); }
  Shape shape() const { return signedSizesAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ReshapeCall &call);

/// `plan.shape`: All sizes.
struct ShapeCall : Call {
  Object &input() const { return objectAt<Object>(0); }
  void setResult(const Shape &value) const { setAt(0, Tensor::ofIntegers(value, 1)); }
};
void execute(const ShapeCall &call);

/// `plan.transpose`: Dimension `i` of the result is dimension `permutation[i]` of the tensor.
struct TransposeCall : Call {
  Tensor &input() const { return tensorAt(0); }
  std::span<const int64_t> permutation() const { return required(integersNamed("permutation")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const TransposeCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
