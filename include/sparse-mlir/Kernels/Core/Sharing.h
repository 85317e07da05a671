#pragma once

#include "sparse-mlir/Kernels/Core/Backend.h"

namespace sparse_mlir::kernels {

/// A device that has this interface can be shared with another library in the same process, such as
/// PyTorch.
struct DeviceSharing : KernelFamily {
  static constexpr const char *kName = "sharing";

  /// Makes a device the current one of this thread. Gives what `restore` needs to undo that,
  /// without starting a device that the thread has never used.
  virtual void *select(int ordinal) const = 0;
  virtual void restore(void *previous) const noexcept = 0;
  /// Puts all further work of `stream` on the other library's stream `foreign`, behind what is on
  /// the ones given before. It reaches that stream by `Stream::endRepeatable` at the latest.
  ///
  /// Returns whether the other library is capturing `foreign`. Then the work goes there only until
  /// `endCapture`, must use memory that is set aside for the replays, and fails if it would wait.
  virtual bool redirect(Stream &stream, void *foreign) const = 0;
  virtual void endCapture(Stream &stream) const = 0;
  /// Launches may write to the other library's memory between these two calls, by which time they
  /// must have reached their stream.
  virtual void beginWriting(void *data, int64_t bytes) const = 0;
  virtual void endWriting(void *data) const = 0;
};

/// Keeps a device the current one of this thread, if it is of a kind that has a current one.
class SelectedDevice {
public:
  SelectedDevice(const Backend &backend, int ordinal)
      : sharing_(
            static_cast<const DeviceSharing *>(backend.kernelTable().find(DeviceSharing::kName))),
        previous_(sharing_ ? sharing_->select(ordinal) : nullptr) {}
  SelectedDevice(const SelectedDevice &) = delete;
  ~SelectedDevice() {
    if (sharing_)
      sharing_->restore(previous_);
  }

private:
  const DeviceSharing *sharing_;
  void *previous_;
};

} // namespace sparse_mlir::kernels
