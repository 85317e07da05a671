// Written by scripts/runtime-calls from dialects/Plan/Jacobian.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Colouring;
class Grouping;
class Neighbours;
class Token;

/// `plan.colour_class`: The part of one colour's product that is kept, and its range among all
/// products.
struct ColourClassCall : Call {
  template <std::same_as<Colouring> T = Colouring>
  T &plan() const { return objectAt<T>(0); }
  int64_t colour() const { return countAt(1); }
  bool wantsKept() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setKept(Ref<T> value) const { return setAt(0, std::move(value)); }
  bool wantsRange() const { return isUsedAt(1); }
  void setRange(const Shape &value) const { setAt(1, Tensor::ofIntegers(value, 1)); }
};
void execute(const ColourClassCall &call);

/// `plan.digest`: A 128-bit hash, on the host, of which patterns, plans and indices these are.
struct DigestCall : Call {
  using Self = DigestCall;
  OperandRange<Object &> values() const {
    return {*this, &Self::objectAt<Object>, 0, operandCount()};
  }
  std::span<const int64_t> salt() const { return required(integersNamed("salt")); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const DigestCall &call);

/// `plan.numbering`: A tensor of its own elements' numbers.
struct NumberingCall : Call {
  Shape shape() const { return sizesAt(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const NumberingCall &call);

/// `plan.add_dependence`: Unites each row with the one that its number names, among those of a
/// tensor of `shape`.
struct PlanAddDependenceCall : Call {
  Pattern &dependence() const { return objectAt<Pattern>(0); }
  Tensor &numbers() const { return tensorAt(1); }
  Shape shape() const { return sizesAt(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanAddDependenceCall &call);

/// `plan.colour`: Colours a matrix, so that one product for each colour gives all its entries.
struct PlanColourCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  bool byRows() const { return flagNamed("by_rows"); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Colouring> T = Colouring>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &ofColumnsType() const { return typeAt(1); }
  bool wantsOfColumns() const { return isUsedAt(1); }
  Tensor &setOfColumns(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
  const ValueType &ofRowsType() const { return typeAt(2); }
  bool wantsOfRows() const { return isUsedAt(2); }
  Tensor &setOfRows(Ref<Tensor> value) const { return setAt(2, std::move(value)); }
  bool wantsColumnCount() const { return isUsedAt(3); }
  void setColumnCount(int64_t value) const { setAt(3, Tensor::ofIntegers({value}, 0)); }
  bool wantsCount() const { return isUsedAt(4); }
  void setCount(int64_t value) const { setAt(4, Tensor::ofIntegers({value}, 0)); }
  bool wantsSize() const { return isUsedAt(5); }
  void setSize(int64_t value) const { setAt(5, Tensor::ofIntegers({value}, 0)); }
  bool wantsOrder() const { return isUsedAt(6); }
  template <std::same_as<Grouping> T = Grouping>
  T &setOrder(Ref<T> value) const { return setAt(6, std::move(value)); }
};
void execute(const PlanColourCall &call);

/// `plan.own_dependence`: The dependence of the unknowns on themselves.
struct PlanOwnDependenceCall : Call {
  int64_t count() const { return countAt(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanOwnDependenceCall &call);

/// `plan.read_dependence`: The rows that the numbers name.
struct PlanReadDependenceCall : Call {
  Pattern &dependence() const { return objectAt<Pattern>(0); }
  Tensor &numbers() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanReadDependenceCall &call);

/// `plan.stretch_dependence`: The dependence of a tensor once it is summed, and then broadcast, to
/// another shape.
struct PlanStretchDependenceCall : Call {
  Pattern &dependence() const { return objectAt<Pattern>(0); }
  Shape from() const { return sizesAt(1); }
  Shape to() const { return sizesAt(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanStretchDependenceCall &call);

/// `plan.read_neighbours`: For each tap and each entry of the plan's `to`, the neighbour's row of
/// values, or 0.
struct ReadNeighboursCall : Call {
  template <std::same_as<Neighbours> T = Neighbours>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ReadNeighboursCall &call);

/// `plan.recall`: 1 and the pattern that is remembered under a digest, or else 0 and an empty one.
struct RecallCall : Call {
  Shape digest() const { return signedSizesAt(0); }
  bool wantsSlot() const { return isUsedAt(0); }
  template <std::same_as<Token> T = Token>
  T &setSlot(Ref<T> value) const { return setAt(0, std::move(value)); }
  bool wantsFound() const { return isUsedAt(1); }
  void setFound(int64_t value) const { setAt(1, Tensor::ofIntegers({value}, 0)); }
  const ValueType &resultType() const { return typeAt(2); }
  bool wantsResult() const { return isUsedAt(2); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(2, std::move(value)); }
};
void execute(const RecallCall &call);

/// `plan.remember`: The pattern, which it leaves in the plan cache for `recall`.
struct RememberCall : Call {
  template <std::same_as<Token> T = Token>
  T &slot() const { return objectAt<T>(0); }
  Shape digest() const { return signedSizesAt(1); }
  Pattern &pattern() const { return objectAt<Pattern>(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(0, std::move(value)); }
};
void execute(const RememberCall &call);

/// `plan.write_range`: A vector with a range replaced, in place if nothing else needs it.
struct WriteRangeCall : Call {
  Tensor &base() const { return tensorAt(0); }
  Tensor &part() const { return tensorAt(1); }
  Shape range() const { return sizesAt(2); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const WriteRangeCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
