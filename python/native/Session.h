#pragma once

#include "sparse-mlir/Kernels/Core/Sharing.h"
#include "sparse-mlir/Runtime/Core/Context.h"
#include "sparse-mlir/Support/FunctionRef.h"

#include <nanobind/nanobind.h>

namespace sparse_mlir::python {

namespace nb = nanobind;

/// The address of a CUDA stream. 0 is the default stream, and the CPU has no other.
using StreamHandle = uintptr_t;
/// Whichever the last work was on.
constexpr StreamHandle kSameStream = UINTPTR_MAX;

/// A device as Python's threads share it. On the CPU their calls run side by side, each with a
/// context of its own; on a GPU they take turns. Sessions live as long as the process.
class Session {
public:
  static Session &open(const std::string &device, int threads);
  Session(const std::string &device, int threads);

  runtime::Device &device() const { return device_; }
  bool isHost() const { return sharing_ == nullptr; }
  /// Null on the host.
  const kernels::DeviceSharing *sharing() const { return sharing_; }
  int ordinal() const { return ordinal_; }
  /// `cpu` or `cuda:N`.
  std::string name() const;

  /// Takes the GIL's holder, and runs `work` without the GIL.
  void use(StreamHandle stream, FunctionRef<void(runtime::Context &)> work,
           runtime::Placement *placement = nullptr);
  /// Within `use`, even amid an op: runs `work` with the GIL.
  void callPython(FunctionRef<void()> work);

  /// Gives the device's plans and free blocks back to the system.
  void emptyCache();
  /// Those that have been opened. Needs the GIL.
  static std::vector<Session *> all();

  /// From an element type and a shape to a tensor of PyTorch's, for results. Without one they are
  /// in our memory, which PyTorch can take only on the host.
  nb::object allocate;

private:
  void useHost(FunctionRef<void(runtime::Context &)> work, runtime::Placement *placement);
  void useShared(StreamHandle stream, FunctionRef<void(runtime::Context &)> work,
                 runtime::Placement *placement);

  runtime::Device &device_;
  const kernels::DeviceSharing *sharing_;
  int ordinal_ = 0;
  int threads_;
  /// The GIL guards the list. A GPU's one context stays in it.
  std::vector<std::unique_ptr<runtime::Context>> idle_;
  /// A signal handler may make a call within a call.
  std::recursive_mutex turn_;
  /// But not within an op, whose scratch memory it would free.
  bool isCallingPython_ = false;
};

/// Runs `work`, and then `finish` whether or not that failed.
void withCleanup(FunctionRef<void()> work, FunctionRef<void()> finish);

/// For `CallOptions`: now and then runs Python's signal handlers, and says whether one has raised.
/// `Session::use` then raises that exception.
bool hasSignalRaised();

} // namespace sparse_mlir::python
