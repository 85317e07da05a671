// Written by scripts/runtime-calls from dialects/Plan/Indexing.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Grouping;
class Picks;

/// `plan.gather`: NumPy's `take`; a negative index wraps once.
struct GatherCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Tensor &index() const { return tensorAt(1); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const GatherCall &call);

/// `plan.group_extreme`: The largest or smallest of the items of each group.
struct GroupExtremeCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  enum class Reduce : uint8_t { Max, Min };
  Reduce reduce() const { return static_cast<Reduce>(choiceNamed("reduce", {"max", "min"})); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const GroupExtremeCall &call);

/// `plan.group_spread`: Gives each item its group's value: the gradient of `group_sum`.
struct GroupSpreadCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const GroupSpreadCall &call);

/// `plan.group_sum`: Adds up the items of each group.
struct GroupSumCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &plan() const { return objectAt<T>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor *base() const { return 2 < operandCount() ? &tensorAt(2) : nullptr; }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const GroupSumCall &call);

/// `plan.compact`: Leaves out the empty groups of a list of items.
struct PlanCompactCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &input() const { return objectAt<T>(0); }
  bool wantsToUsed() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setToUsed(Ref<T> value) const { return setAt(0, std::move(value)); }
  bool wantsToAll() const { return isUsedAt(1); }
  template <std::same_as<Grouping> T = Grouping>
  T &setToAll(Ref<T> value) const { return setAt(1, std::move(value)); }
  bool wantsCount() const { return isUsedAt(2); }
  void setCount(int64_t value) const { setAt(2, Tensor::ofIntegers({value}, 0)); }
};
void execute(const PlanCompactCall &call);

/// `plan.gather_pattern`: `gather` of a pattern.
struct PlanGatherCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &index() const { return tensorAt(1); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Picks> T = Picks>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanGatherCall &call);

/// `plan.group`: Sorts an index by the place it points to.
struct PlanGroupCall : Call {
  Tensor &index() const { return tensorAt(0); }
  int64_t size() const { return countAt(1); }
  bool strict() const { return flagNamed("strict"); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const PlanGroupCall &call);

/// `plan.group_pairs`: Groups a list of items by two groupings at once.
struct PlanGroupPairsCall : Call {
  template <std::same_as<Grouping> T = Grouping>
  T &first() const { return objectAt<T>(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &second() const { return objectAt<T>(1); }
  bool wantsToPairs() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setToPairs(Ref<T> value) const { return setAt(0, std::move(value)); }
  bool wantsToFirst() const { return isUsedAt(1); }
  template <std::same_as<Grouping> T = Grouping>
  T &setToFirst(Ref<T> value) const { return setAt(1, std::move(value)); }
  bool wantsToSecond() const { return isUsedAt(2); }
  template <std::same_as<Grouping> T = Grouping>
  T &setToSecond(Ref<T> value) const { return setAt(2, std::move(value)); }
  bool wantsCount() const { return isUsedAt(3); }
  void setCount(int64_t value) const { setAt(3, Tensor::ofIntegers({value}, 0)); }
};
void execute(const PlanGroupPairsCall &call);

/// `plan.rows`: The distinct places that an index points to.
struct PlanRowsCall : Call {
  Tensor &index() const { return tensorAt(0); }
  int64_t size() const { return countAt(1); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanRowsCall &call);

/// `plan.scatter_pattern`: Moves each entry to the coordinate, one of `size`, that the index has
/// for its own.
struct PlanScatterCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &index() const { return tensorAt(1); }
  int64_t size() const { return countAt(2); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const PlanScatterCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
