#pragma once

namespace sparse_mlir::runtime {

/// How a call of a graph cooperates with a caller that has work of its own, such as Python.
struct CallOptions {
  /// Without it, a call may return while the device still works on its results. It waits all the
  /// same if a kernel could have found bad data.
  bool waits = true;
  /// Asked at each iteration of a loop and each inner call. The call fails if it says yes.
  bool (*isInterrupted)() = nullptr;
};

} // namespace sparse_mlir::runtime
