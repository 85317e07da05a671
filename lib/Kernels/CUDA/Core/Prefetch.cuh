#pragma once

namespace sparse_mlir::kernels::cuda {

__device__ __forceinline__ void prefetchToL2(const void *address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

} // namespace sparse_mlir::kernels::cuda
