#pragma once

#include "sparse-mlir/Kernels/Core/Overlap.h"
#include "sparse-mlir/Runtime/Core/Abi.h"
#include "sparse-mlir/Runtime/Core/Call.h"
#include "sparse-mlir/Runtime/Core/CallOptions.h"
#include "sparse-mlir/Runtime/Core/Observer.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::runtime {

/// What a compiled module needs beside its code, for one device.
struct Program {
  std::vector<Site> sites;
  std::vector<kernels::GeneratedKernel> kernels;
  /// By site: the tensor of a `constant`, once it has been reached.
  std::vector<Ref<Tensor>> constants;

  /// Uploads a constant when first asked. Once all are, several threads may run the program.
  const Ref<Tensor> &constant(Context &context, const Site &site);
  const Ref<Tensor> &constant(const Call &call) { return constant(call.context_, call.site_); }
};

/// The functions of the ABI, by name.
const std::vector<std::pair<const char *, void *>> &abiSymbols();

/// One call of a public function.
class Run {
public:
  Run(Context &context, Program &program, Observer *observer, CallOptions options = {});

  /// Fails with a `LocatedError`.
  std::vector<Ref<Object>> call(EntryPoint entry, std::vector<Ref<Object>> arguments,
                                size_t resultCount);

  Context &context() const { return context_; }
  Program &program() const { return program_; }

  void invoke(OpBody body, const Site &site, Object **slots) noexcept;
  /// Runs `work` on behalf of `site` unless the run has failed, and keeps the error if it fails.
  void attempt(const Site &site, FunctionRef<void()> work) noexcept;
  bool proceed() noexcept;
  bool enter(const Site &site) noexcept;
  void leave() noexcept { --depth_; }
  /// An op that may run for long calls this now and then.
  void failIfInterrupted() const;

private:
  /// The message, if `work` fails.
  std::optional<std::string> errorOf(const Site *site, FunctionRef<void()> work) noexcept;
  /// Runs an op, and tells a device that overlaps ops which buffers it only reads.
  void runWithHints(OpBody body, const Site &site, Object **slots);

  Context &context_;
  Program &program_;
  Observer *observer_;
  CallOptions options_;
  /// Null if the device never overlaps ops.
  const kernels::OverlapHints *hints_;
  std::vector<const void *> readOnly_;
  std::optional<std::string> error_;
  int depth_ = 0;
  int64_t iterations_ = 0;
};

} // namespace sparse_mlir::runtime
