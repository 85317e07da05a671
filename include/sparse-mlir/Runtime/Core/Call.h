// How a runtime op is written:
//
//   SPARSE_RUNTIME_OP(plan_union) {
//     call.setResult(0, unite(call.context(), call.pattern(0), call.pattern(1)));
//   }
//
// The op `sparse.plan.union` of the dialect is lowered to a call of it; nothing else lists it.
#pragma once

#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Runtime/Core/Pattern.h"
#include "sparse-mlir/Runtime/Core/Site.h"

namespace sparse_mlir::runtime {

class Run;

/// The operands, attributes and results of one call. An op checks sizes and `fail`s; ranks and
/// element types are the verifier's business.
class Call {
public:
  Call(Run &run, Context &context, const Site &site, Object **slots)
      : run_(run), context_(context), site_(site), slots_(slots) {}

  Run &run() const { return run_; }
  Context &context() const { return context_; }
  kernels::Stream &stream() const { return context_.stream(); }
  const Site &site() const { return site_; }
  template <class Family>
  const Family &kernels() const {
    return context_.kernels<Family>();
  }

  int operandCount() const { return static_cast<int>(site_.consumes.size()); }
  Object &operand(int index) const { return *slots_[index]; }
  /// On the device.
  Tensor &tensor(int index) const;
  Pattern &pattern(int index) const { return static_cast<Pattern &>(operand(index)); }
  template <std::derived_from<Plan> T>
  T &plan(int index) const {
    return static_cast<T &>(operand(index));
  }
  /// The shape of a tensor, a pattern or a sparse value.
  Shape shapeOf(int index) const;
  /// The contents of a 1-D `i64` operand, on the host. Fails if a size is negative.
  Shape sizes(int index) const;
  /// The contents of a rank-0 `i64` operand, on the host.
  int64_t scalar(int index) const;

  bool flag(std::string_view name) const { return integer(name, 0) != 0; }
  int64_t integer(std::string_view name, int64_t absent = 0) const;
  double number(std::string_view name, double absent = 0) const;
  std::string_view text(std::string_view name, std::string_view absent = {}) const;
  std::span<const int64_t> integers(std::string_view name) const;

  /// Only the rank of its shape is known.
  const ValueType &resultType(int index) const { return site_.results[index]; }
  /// An op may leave a result unset if it is not wanted.
  bool wants(int index) const { return site_.isUsed[index]; }
  void setResult(int index, Ref<Object> result) const;

  /// Whether the op may overwrite this tensor operand: nothing will read it again.
  bool mayOverwrite(int index) const;
  /// Memory for a result: that of the first of `operands` which may be overwritten and has as many
  /// elements of the same size, or else new memory.
  Ref<Tensor> reuseOrAllocate(DType dtype, const Shape &shape, std::span<const int> operands) const;
  Ref<Tensor> reuseOrAllocate(DType dtype, const Shape &shape,
                              std::initializer_list<int> operands) const {
    return reuseOrAllocate(dtype, shape, std::span(operands.begin(), operands.size()));
  }

private:
  Run &run_;
  Context &context_;
  const Site &site_;
  Object **slots_;
};

using OpBody = void (*)(const Call &call);
/// Runs `body` on behalf of compiled code; see `Abi.h`.
void invoke(OpBody body, Run *run, int32_t site, Object **slots) noexcept;
/// Makes a function of the ABI known to the JIT.
bool registerSymbol(const char *name, void *address) noexcept;

#define SPARSE_RUNTIME_OP(name)                                                                    \
  static void run_##name(const Call &call);                                                        \
  extern "C" void sparse_rt_##name(Run *run, int32_t site, Object **slots) {                       \
    invoke(run_##name, run, site, slots);                                                          \
  }                                                                                                \
  [[maybe_unused]] static const bool registered_##name =                                           \
      registerSymbol("sparse_rt_" #name, reinterpret_cast<void *>(&sparse_rt_##name));             \
  static void run_##name(const Call &call)

} // namespace sparse_mlir::runtime
