#pragma once

#include "sparse-mlir/Kernels/Backend.h"

namespace sparse_mlir::kernels {

/// A device that has this family can take turns with another library in the same process.
struct DeviceSharing : KernelFamily {
  static constexpr const char *kName = "sharing";

  /// Makes a device the current one of this thread, and gives the one that was.
  virtual int select(int ordinal) const = 0;
  /// Puts all further work of `stream` on the other library's stream `foreign`, behind what is on
  /// the ones given before. It reaches that stream by `Stream::endRepeatable` at the latest.
  virtual void redirect(Stream &stream, void *foreign) const = 0;
};

} // namespace sparse_mlir::kernels
