// The host's memory and threads, for solvers that use them whatever the device.
#pragma once

#include "sparse-mlir/Kernels/Solve/Direct.h"
#include "sparse-mlir/Runtime/Core/Context.h"

namespace sparse_mlir::runtime {

Allocator &hostAllocator();
/// It counts against the CPU's limit.
kernels::HostMemory *hostMemory();
Ref<Buffer> allocateOnHost(int64_t bytes);

/// Runs `work` with the CPU's stream. Only this thread can drop its loops' caches, so if another
/// runs out of memory, they are dropped here and `work` starts again.
void runOnHost(Context &context, FunctionRef<void(kernels::Stream &)> work);

} // namespace sparse_mlir::runtime
