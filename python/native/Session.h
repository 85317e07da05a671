#pragma once

#include "sparse-mlir/Kernels/Sharing.h"
#include "sparse-mlir/Runtime/Context.h"
#include "sparse-mlir/Support/FunctionRef.h"

namespace sparse_mlir::python {

/// The address of a CUDA stream. 0 is the default stream, and the CPU has no other.
using StreamHandle = uintptr_t;

/// A device as Python's threads share it. On the CPU their calls run side by side, each with a
/// context of its own; on a GPU they take turns. Sessions live as long as the process.
class Session {
public:
  static Session &open(const std::string &device, int threads);
  Session(const std::string &device, int threads);

  runtime::Device &device() const { return device_; }
  bool isHost() const { return sharing_ == nullptr; }
  int ordinal() const { return ordinal_; }
  /// `cpu` or `cuda:N`.
  std::string name() const;

  /// Takes the GIL's holder, and runs `work` without the GIL.
  void use(StreamHandle stream, FunctionRef<void(runtime::Context &)> work);

private:
  void useHost(FunctionRef<void(runtime::Context &)> work);
  void useShared(StreamHandle stream, FunctionRef<void(runtime::Context &)> work);

  runtime::Device &device_;
  const kernels::DeviceSharing *sharing_;
  int ordinal_ = 0;
  int threads_;
  /// The GIL guards the list. A GPU's one context stays in it.
  std::vector<std::unique_ptr<runtime::Context>> idle_;
  /// A signal handler may make a call within a call.
  std::recursive_mutex turn_;
};

/// For `CallOptions`: now and then runs Python's signal handlers, and says whether one has raised.
/// `Session::use` then raises that exception.
bool hasSignalRaised();

} // namespace sparse_mlir::python
