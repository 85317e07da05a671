// The host memory of direct solvers, which counts against the CPU's limit on any device.
#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"
#include "sparse-mlir/Runtime/Core/Allocator.h"

namespace sparse_mlir::runtime {

/// Fails if there is no room.
Ref<Buffer> allocateOnHost(int64_t bytes);
/// The same memory as a resource for containers.
kernels::HostMemory *hostMemory();

} // namespace sparse_mlir::runtime
