// The base of the calls from compiled code into the runtime.
//
// An op's record in `dialects/Plan` is its only declaration. From it `scripts/runtime-calls` writes
// a struct in `Calls/`, with an accessor for each operand, attribute and result, and declares the
// function that you define in `lib/Runtime/Ops`:
//
//   void execute(const PlanUnionCall &call) {
//     call.setResult(unite(call.context(), call.lhs(), call.rhs()));
//   }
//
// The function checks sizes, and `fail`s; the verifier has checked ranks and element types.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"
#include "sparse-mlir/Runtime/Core/Site.h"

namespace sparse_mlir::runtime {

class Call;
class Run;

/// `sizes` itself; fails if one is negative.
Shape checkedSizes(const Shape &sizes);

/// A variadic operand, whose elements are read as `T`.
template <class T>
class OperandRange {
public:
  using Read = T (Call::*)(int slot) const;

  struct Iterator {
    T operator*() const { return (*range)[index]; }
    void operator++() { ++index; }
    bool operator==(const Iterator &) const = default;

    const OperandRange *range;
    int index;
  };

  OperandRange(const Call &call, Read read, int first, int end)
      : call_(call), read_(read), first_(first), size_(end - first) {}

  int size() const { return size_; }
  T operator[](int index) const { return (call_.*read_)(first_ + index); }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }

private:
  const Call &call_;
  Read read_;
  int first_, size_;
};

/// What all calls have. Only the generated structs know where an argument lies.
class Call {
public:
  Call(Run &run, Context &context, const Site &site, Object **slots)
      : run_(run), context_(context), site_(site), slots_(slots) {}

  Run &run() const { return run_; }
  Context &context() const { return context_; }
  kernels::Stream &stream() const { return context_.stream(); }
  template <class Family>
  const Family &kernels() const {
    return context_.kernels<Family>();
  }

  /// Whether the graph was lowered with `--precision=tf32`, and this op is one that it applies to.
  bool allowsTf32() const { return flagNamed("tf32"); }

  /// Memory for a result. That of the first of `operands` is reused, if nothing will read it after
  /// this op and it has as many elements of the same size.
  Ref<Tensor> reuseOrAllocate(DType dtype, const Shape &shape,
                              std::span<const Tensor *const> operands) const;
  Ref<Tensor> reuseOrAllocate(DType dtype, const Shape &shape,
                              std::initializer_list<const Tensor *> operands) const {
    return reuseOrAllocate(dtype, shape, std::span(operands.begin(), operands.size()));
  }
  /// An operand to update in place: its own memory if that can be reused, or else a copy.
  Ref<Tensor> reuseOrCopy(const Tensor &operand) const;

protected:
  int operandCount() const { return static_cast<int>(site_.consumes.size()); }
  template <class T>
  T &objectAt(int slot) const {
    return static_cast<T &>(*slots_[slot]);
  }
  /// Uploads a tensor that so far only the host knows.
  Tensor &tensorAt(int slot) const;
  /// These read a short `i64` tensor on the host. The last two fail on a negative number.
  Shape signedSizesAt(int slot) const { return objectAt<Tensor>(slot).integers(context_); }
  int64_t signedCountAt(int slot) const { return signedSizesAt(slot)[0]; }
  Shape sizesAt(int slot) const { return checkedSizes(signedSizesAt(slot)); }
  int64_t countAt(int slot) const { return sizesAt(slot)[0]; }

  std::optional<int64_t> integerNamed(std::string_view name) const { return find<int64_t>(name); }
  std::optional<double> numberNamed(std::string_view name) const;
  std::optional<std::string_view> textNamed(std::string_view name) const {
    return find<std::string, std::string_view>(name);
  }
  std::optional<std::span<const int64_t>> integersNamed(std::string_view name) const {
    return find<std::vector<int64_t>, std::span<const int64_t>>(name);
  }
  std::optional<std::span<const std::string>> textsNamed(std::string_view name) const;
  bool flagNamed(std::string_view name) const { return integerNamed(name).value_or(0) != 0; }
  template <class T>
  static T required(const std::optional<T> &attribute) {
    if (!attribute)
      failDamaged();
    return *attribute;
  }
  /// The attribute's position among `choices`. The first is the default.
  int choiceNamed(std::string_view name, std::initializer_list<std::string_view> choices) const;

  int resultCount() const { return static_cast<int>(site_.results.size()); }
  /// Of its shape only the rank is known.
  const ValueType &typeAt(int result) const { return site_.results[result]; }
  /// A result that nothing reads may be left unset.
  bool isUsedAt(int result) const { return site_.isUsed[result]; }
  template <class T>
  T &setAt(int result, Ref<T> value) const {
    T &stored = *value;
    store(result, std::move(value));
    return stored;
  }

private:
  friend struct Program;

  template <class Stored, class T = Stored>
  std::optional<T> find(std::string_view name) const {
    const auto *value = site_.find<Stored>(name);
    return value ? std::optional<T>(*value) : std::nullopt;
  }
  [[noreturn]] static void failDamaged();
  bool mayOverwrite(const Tensor &operand) const;
  void store(int result, Ref<Object> value) const;

  Run &run_;
  Context &context_;
  const Site &site_;
  Object **slots_;
};

using OpBody = void (*)(const Call &call);
/// Runs `body` on behalf of compiled code.
void invoke(OpBody body, Run *run, int32_t site, Object **slots) noexcept;

/// The function that compiled code calls for an op; see `Abi.h`.
template <class OpCall>
void entryPoint(Run *run, int32_t site, Object **slots) {
  invoke([](const Call &call) { execute(OpCall{call}); }, run, site, slots);
}

struct CallSymbol {
  const char *name;
  void (*function)(Run *run, int32_t site, Object **slots);
};

} // namespace sparse_mlir::runtime
