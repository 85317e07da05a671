#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"

namespace sparse_mlir::kernels::cpu {

/// Uninitialised arrays that never move, and are freed together.
class Arena {
public:
  /// It takes `firstBytes` at once, and more as needed.
  Arena(HostMemory *memory, int64_t firstBytes) : blocks_(firstBytes + 1, memory) {}

  template <class T>
  T *take(int64_t count, size_t alignment = alignof(T)) {
    return static_cast<T *>(blocks_.allocate(count * sizeof(T), alignment));
  }

private:
  std::pmr::monotonic_buffer_resource blocks_;
};

} // namespace sparse_mlir::kernels::cpu
