// Written by scripts/runtime-calls from dialects/Plan/Shard.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class Exchange;
class Grouping;
class Preconditioner;

/// `plan.shard.check`: Its operand, unless an op would refuse an element, and give its position on
/// this rank.
struct ShardCheckCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Shape division() const { return sizesAt(1); }
  Tensor &order() const { return tensorAt(2); }
  int64_t bound() const { return countAt(3); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  enum class Role : uint8_t { Index, Label, Divisor, Group };
  Role role() const {
    return static_cast<Role>(choiceNamed("role", {"index", "label", "divisor", "group"}));
  }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardCheckCall &call);

/// `plan.shard.divide`: The division of so many rows: that of the arguments with as many, or an
/// even one.
struct ShardDivideCall : Call {
  int64_t total() const { return countAt(0); }
  void setDivision(const Shape &value) const { setAt(0, Tensor::ofIntegers(value, 1)); }
};
void execute(const ShardDivideCall &call);

/// `plan.shard.expect_close`: Collective: `expect_close` of values that are split along `axis`.
struct ShardExpectCloseCall : Call {
  Object &got() const { return objectAt<Object>(0); }
  Object &want() const { return objectAt<Object>(1); }
  Shape division() const { return sizesAt(2); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  double atol() const { return required(numberNamed("atol")); }
  double rtol() const { return required(numberNamed("rtol")); }
};
void execute(const ShardExpectCloseCall &call);

/// `plan.shard.extreme`: Collective: `reduce_to` over all ranks, some of which may have no rows.
struct ShardExtremeCall : Call {
  Tensor &input() const { return tensorAt(0); }
  Shape shape() const { return sizesAt(1); }
  enum class Reduce : uint8_t { Max, Min };
  Reduce reduce() const { return static_cast<Reduce>(choiceNamed("reduce", {"max", "min"})); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardExtremeCall &call);

/// `plan.shard.fit`: The division, if it is of `size` rows; or all of a `size` of 1, which
/// broadcasts.
struct ShardFitCall : Call {
  Shape division() const { return sizesAt(0); }
  int64_t size() const { return countAt(1); }
  void setResult(const Shape &value) const { setAt(0, Tensor::ofIntegers(value, 1)); }
};
void execute(const ShardFitCall &call);

/// `plan.shard.iterate`: Collective: `iterate` by CG. Only the gradient needs the exchange itself.
struct ShardIterateCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &rhs() const { return tensorAt(2); }
  template <std::same_as<Preconditioner> T = Preconditioner>
  T &preconditioner() const { return objectAt<T>(3); }
  template <std::same_as<Exchange> T = Exchange>
  T &plan() const { return objectAt<T>(4); }
  Tensor &sent() const { return tensorAt(5); }
  Tensor *guess() const { return 6 < operandCount() ? &tensorAt(6) : nullptr; }
  double tolerance() const { return required(numberNamed("tolerance")); }
  std::optional<int64_t> maxIterations() const { return integerNamed("max_iterations"); }
  bool adjoint() const { return flagNamed("adjoint"); }
  bool backward() const { return flagNamed("backward"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardIterateCall &call);

/// `plan.shard.locate`: Collective: the division in which this rank has `count` rows.
struct ShardLocateCall : Call {
  int64_t count() const { return countAt(0); }
  void setDivision(const Shape &value) const { setAt(0, Tensor::ofIntegers(value, 1)); }
};
void execute(const ShardLocateCall &call);

/// `plan.shard.border`: The entries in other ranks' columns, without empty rows and columns.
struct ShardPlanBorderCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape division() const { return sizesAt(1); }
  const ValueType &columnsType() const { return typeAt(0); }
  bool wantsColumns() const { return isUsedAt(0); }
  Tensor &setColumns(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
  const ValueType &rowsType() const { return typeAt(2); }
  bool wantsRows() const { return isUsedAt(2); }
  Tensor &setRows(Ref<Tensor> value) const { return setAt(2, std::move(value)); }
  bool wantsPlan() const { return isUsedAt(3); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(3, std::move(value)); }
};
void execute(const ShardPlanBorderCall &call);

/// `plan.shard.columns`: A matrix without its empty columns, and the numbers that the others had.
struct ShardPlanColumnsCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  const ValueType &columnsType() const { return typeAt(0); }
  bool wantsColumns() const { return isUsedAt(0); }
  Tensor &setColumns(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const ShardPlanColumnsCall &call);

/// `plan.shard.cut`: The plan whose items are all rows, and whose groups are this rank's.
struct ShardPlanCutCall : Call {
  Shape division() const { return sizesAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardPlanCutCall &call);

/// `plan.shard.distinct`: Collective: the places that an index names, and the index as positions
/// among those.
struct ShardPlanDistinctCall : Call {
  Tensor &index() const { return tensorAt(0); }
  Shape division() const { return sizesAt(1); }
  const ValueType &rowsType() const { return typeAt(0); }
  bool wantsRows() const { return isUsedAt(0); }
  Tensor &setRows(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
  const ValueType &positionsType() const { return typeAt(1); }
  bool wantsPositions() const { return isUsedAt(1); }
  Tensor &setPositions(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
};
void execute(const ShardPlanDistinctCall &call);

/// `plan.shard.entry_order`: Collective: the order of the entries of a pattern that is split by
/// rows.
struct ShardPlanEntryOrderCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Shape division() const { return sizesAt(1); }
  template <std::same_as<Grouping> T = Grouping>
  T *plan() const { return 2 < operandCount() ? &objectAt<T>(2) : nullptr; }
  const ValueType &orderType() const { return typeAt(0); }
  Tensor &setOrder(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardPlanEntryOrderCall &call);

/// `plan.shard.exchange`: Collective: asks the owners for the rows at the ascending places
/// `needed`.
struct ShardPlanExchangeCall : Call {
  Tensor &needed() const { return tensorAt(0); }
  Shape division() const { return sizesAt(1); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Exchange> T = Exchange>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &sentType() const { return typeAt(1); }
  bool wantsSent() const { return isUsedAt(1); }
  Tensor &setSent(Ref<Tensor> value) const { return setAt(1, std::move(value)); }
};
void execute(const ShardPlanExchangeCall &call);

/// `plan.shard.numbers`: The user's numbers of this rank's rows.
struct ShardPlanNumbersCall : Call {
  Shape division() const { return sizesAt(0); }
  const ValueType &numbersType() const { return typeAt(0); }
  Tensor &setNumbers(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardPlanNumbersCall &call);

/// `plan.shard.order`: The order of this rank's rows.
struct ShardPlanOrderCall : Call {
  Shape division() const { return sizesAt(0); }
  const ValueType &orderType() const { return typeAt(0); }
  Tensor &setOrder(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardPlanOrderCall &call);

/// `plan.shard.redivide`: Collective: takes all rows from one division, with its `order`, to
/// another.
struct ShardPlanRedivideCall : Call {
  Shape from() const { return sizesAt(0); }
  Tensor &order() const { return tensorAt(1); }
  Shape to() const { return sizesAt(2); }
  bool inOrder() const { return flagNamed("in_order"); }
  bool wantsPack() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPack(Ref<T> value) const { return setAt(0, std::move(value)); }
  bool wantsPlan() const { return isUsedAt(1); }
  template <std::same_as<Exchange> T = Exchange>
  T &setPlan(Ref<T> value) const { return setAt(1, std::move(value)); }
  bool wantsUnpack() const { return isUsedAt(2); }
  template <std::same_as<Grouping> T = Grouping>
  T &setUnpack(Ref<T> value) const { return setAt(2, std::move(value)); }
};
void execute(const ShardPlanRedivideCall &call);

/// `plan.shard.renumber`: Collective: a pattern with places for the user's numbers along `axis`.
struct ShardPlanRenumberCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  int64_t axis() const { return integerNamed("axis").value_or(0); }
  bool wantsPlan() const { return isUsedAt(0); }
  template <std::same_as<Grouping> T = Grouping>
  T &setPlan(Ref<T> value) const { return setAt(0, std::move(value)); }
  const ValueType &resultType() const { return typeAt(1); }
  bool wantsResult() const { return isUsedAt(1); }
  Pattern &setResult(Ref<Pattern> value) const { return setAt(1, std::move(value)); }
};
void execute(const ShardPlanRenumberCall &call);

/// `plan.shard.precondition`: Collective: `precondition` for CG, on a pattern from `plan.columns`,
/// without checks.
struct ShardPreconditionCall : Call {
  Pattern &pattern() const { return objectAt<Pattern>(0); }
  Tensor &values() const { return tensorAt(1); }
  Tensor &inverseDiagonal() const { return tensorAt(2); }
  template <std::same_as<Exchange> T = Exchange>
  T &plan() const { return objectAt<T>(3); }
  Tensor &sent() const { return tensorAt(4); }
  Shape division() const { return sizesAt(5); }
  enum class Kind : uint8_t { Jacobi, Amg, Ilu, None };
  Kind kind() const {
    return static_cast<Kind>(choiceNamed("kind", {"jacobi", "amg", "ilu", "none"}));
  }
  template <std::same_as<Preconditioner> T = Preconditioner>
  T &setPreconditioner(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardPreconditionCall &call);

/// `plan.shard.receive`: Waits for the result of a `send`.
struct ShardReceiveCall : Call {
  template <std::same_as<Exchange> T = Exchange>
  T &plan() const { return objectAt<T>(0); }
  Tensor &input() const { return tensorAt(1); }
  bool reverse() const { return flagNamed("reverse"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardReceiveCall &call);

/// `plan.shard.require`: Fails with the message unless this rank counts no flaws.
struct ShardRequireCall : Call {
  int64_t flaws() const { return countAt(0); }
  std::string_view message() const { return required(textNamed("message")); }
};
void execute(const ShardRequireCall &call);

/// `plan.shard.require_same`: Fails unless two divisions are of as many rows.
struct ShardRequireSameCall : Call {
  Shape lhs() const { return sizesAt(0); }
  Shape rhs() const { return sizesAt(1); }
};
void execute(const ShardRequireSameCall &call);

/// `plan.shard.reshape`: This rank's part of the shape `requested`, which must keep the rows.
struct ShardReshapeCall : Call {
  Shape division() const { return sizesAt(0); }
  Shape shape() const { return sizesAt(1); }
  Shape requested() const { return signedSizesAt(2); }
  void setResult(const Shape &value) const { setAt(0, Tensor::ofIntegers(value, 1)); }
};
void execute(const ShardReshapeCall &call);

/// `plan.shard.segments`: How many of the `segments` this rank owns, if its `share` of the index is
/// in range.
struct ShardSegmentsCall : Call {
  Tensor &index() const { return tensorAt(0); }
  Shape share() const { return sizesAt(1); }
  Shape segments() const { return sizesAt(2); }
  void setResult(int64_t value) const { setAt(0, Tensor::ofIntegers({value}, 0)); }
};
void execute(const ShardSegmentsCall &call);

/// `plan.shard.send`: Collective: starts to move rows to the ranks that need them, or back from
/// those.
struct ShardSendCall : Call {
  template <std::same_as<Exchange> T = Exchange>
  T &plan() const { return objectAt<T>(0); }
  Tensor &input() const { return tensorAt(1); }
  bool reverse() const { return flagNamed("reverse"); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardSendCall &call);

/// `plan.shard.sum`: Collective: the sum over the ranks, in a fixed order.
struct ShardSumCall : Call {
  Tensor &input() const { return tensorAt(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardSumCall &call);

/// `plan.shard.vary`: A replicated tensor, for work that differs between ranks; its gradient is
/// `sum`.
struct ShardVaryCall : Call {
  Tensor &input() const { return objectAt<Tensor>(0); }
  const ValueType &resultType() const { return typeAt(0); }
  Tensor &setResult(Ref<Tensor> value) const { return setAt(0, std::move(value)); }
};
void execute(const ShardVaryCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
