#pragma once

#include "Stream.h"

#include <cuda.h>

namespace sparse_mlir::kernels::cuda {

/// A little mapped host memory that the device writes and the host polls. That is some microseconds
/// quicker than the driver's synchronisation and copies, which dominate small problems.
class Mailbox {
public:
  static constexpr int kCapacity = 256;

  Mailbox();
  Mailbox(const Mailbox &) = delete;
  ~Mailbox();

  /// Has the same address on both sides.
  unsigned char *bytes() const { return shared_->bytes; }
  /// Returns when all that `stream` has been given is done.
  void wait(cudaStream_t stream);

private:
  struct Shared {
    unsigned char bytes[kCapacity];
    uint32_t waitsReached;
  };

  Shared *shared_ = nullptr;
  uint32_t waits_ = 0;
  decltype(&cuStreamWriteValue32) writeValue_ = nullptr;
};

} // namespace sparse_mlir::kernels::cuda
