// Written by scripts/runtime-calls from dialects/Plan/Control.td. Do not edit.
#pragma once

#include "sparse-mlir/Runtime/Core/Call.h"

// clang-format off
namespace sparse_mlir::runtime {

class LoopCache;
class Tape;

/// `plan.cache.new`: An empty cache for work that is the same in every iteration of a loop.
struct CacheNewCall : Call {
  enum class Keep : uint8_t { InBudget, UntilFull, Always };
  Keep keep() const {
    return static_cast<Keep>(choiceNamed("keep", {"in_budget", "until_full", "always"}));
  }
  template <std::same_as<LoopCache> T = LoopCache>
  T &setCache(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const CacheNewCall &call);

/// `plan.cache.put`: Fills a cache, which refers to the values and copies nothing.
struct CachePutCall : Call {
  using Self = CachePutCall;
  template <std::same_as<LoopCache> T = LoopCache>
  T &cache() const { return objectAt<T>(0); }
  OperandRange<Object &> values() const {
    return {*this, &Self::objectAt<Object>, 1, operandCount()};
  }
};
void execute(const CachePutCall &call);

/// `plan.checkpoint.restore`: Collective: the values last saved for a loop, or else the operands.
struct CheckpointRestoreCall : Call {
  using Self = CheckpointRestoreCall;
  OperandRange<Object &> values() const {
    return {*this, &Self::objectAt<Object>, 0, operandCount()};
  }
  int64_t loop() const { return integerNamed("loop").value_or(0); }
  bool repeats() const { return flagNamed("repeats"); }
  std::span<const int64_t> positions() const { return required(integersNamed("positions")); }
  std::optional<std::span<const int64_t>> split() const { return integersNamed("split"); }
  int restoredCount() const { return resultCount(); }
  const ValueType &restoredType(int index) const { return typeAt(index); }
  bool wantsRestored(int index) const { return isUsedAt(index); }
  Object &setRestored(int index, Ref<Object> value) const { return setAt(index, std::move(value)); }
};
void execute(const CheckpointRestoreCall &call);

/// `plan.checkpoint.save`: Collective: writes a loop's carried values, if it is time to.
struct CheckpointSaveCall : Call {
  using Self = CheckpointSaveCall;
  OperandRange<Object &> values() const {
    return {*this, &Self::objectAt<Object>, 0, operandCount()};
  }
  int64_t loop() const { return integerNamed("loop").value_or(0); }
  bool repeats() const { return flagNamed("repeats"); }
  std::span<const int64_t> positions() const { return required(integersNamed("positions")); }
  std::optional<std::span<const int64_t>> split() const { return integersNamed("split"); }
};
void execute(const CheckpointSaveCall &call);

/// `plan.expect_close`: As `sparse.expect_close`.
struct ExpectCloseCall : Call {
  Object &got() const { return objectAt<Object>(0); }
  Object &want() const { return objectAt<Object>(1); }
  double atol() const { return numberNamed("atol").value_or(1e-8); }
  double rtol() const { return numberNamed("rtol").value_or(1e-5); }
};
void execute(const ExpectCloseCall &call);

/// `plan.print`: As `sparse.print`.
struct PrintCall : Call {
  Object &input() const { return objectAt<Object>(0); }
  std::optional<std::string_view> label() const { return textNamed("label"); }
};
void execute(const PrintCall &call);

/// `plan.tape.new`: An empty tape.
struct TapeNewCall : Call {
  template <std::same_as<Tape> T = Tape>
  T &setResult(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const TapeNewCall &call);

/// `plan.tape.pop`: A tape without its last frame, and that frame's values.
struct TapePopCall : Call {
  template <std::same_as<Tape> T = Tape>
  T &tape() const { return objectAt<T>(0); }
  bool wantsRest() const { return isUsedAt(0); }
  template <std::same_as<Tape> T = Tape>
  T &setRest(Ref<T> value) const { return setAt(0, std::move(value)); }
  int valuesCount() const { return resultCount() - 1; }
  const ValueType &valuesType(int index) const { return typeAt(1 + index); }
  bool wantsValues(int index) const { return isUsedAt(1 + index); }
  Object &setValues(int index, Ref<Object> value) const {
    return setAt(1 + index, std::move(value));
  }
};
void execute(const TapePopCall &call);

/// `plan.tape.push`: A tape with one more frame, which refers to the values and copies nothing.
struct TapePushCall : Call {
  using Self = TapePushCall;
  template <std::same_as<Tape> T = Tape>
  T &tape() const { return objectAt<T>(0); }
  OperandRange<Object &> values() const {
    return {*this, &Self::objectAt<Object>, 1, operandCount()};
  }
  template <std::same_as<Tape> T = Tape>
  T &setResult(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const TapePushCall &call);

/// `plan.tape.zeros`: The zero cotangent of a tape.
struct TapeZerosCall : Call {
  template <std::same_as<Tape> T = Tape>
  T &tape() const { return objectAt<T>(0); }
  Object *filler() const { return 1 < operandCount() ? &objectAt<Object>(1) : nullptr; }
  template <std::same_as<Tape> T = Tape>
  T &setResult(Ref<T> value) const { return setAt(0, std::move(value)); }
};
void execute(const TapeZerosCall &call);

} // namespace sparse_mlir::runtime
// clang-format on
