// What every CUDA kernel file uses: launching kernels and reporting bad data.
#pragma once

#include "Padding.h"
#include "Stream.h"
#include "Warp.cuh"
#include "sparse-mlir/Support/Arithmetic.h"
#include "sparse-mlir/Support/Error.h"

#include <climits>

namespace sparse_mlir::kernels::cuda {

constexpr int kBlockSize = 256;

/// Does nothing for an empty grid.
template <class... Parameters>
void launch(Stream &stream, void (*kernel)(Parameters...), LaunchShape shape,
            std::type_identity_t<Parameters>... arguments) {
  if (shape.grid.x == 0 || shape.grid.y == 0 || shape.grid.z == 0)
    return;
  (clearPadding(arguments), ...);
  const Parameter parameters[] = {std::as_bytes(std::span(&arguments, 1))...};
  of(stream).enqueue(reinterpret_cast<const void *>(kernel), shape, parameters);
}

inline LaunchShape blocks(int64_t count, int blockSize = kBlockSize, unsigned sharedBytes = 0) {
  if (count > INT_MAX)
    fail("the work needs ", count, " thread blocks, more than CUDA can launch");
  return {dim3(static_cast<unsigned>(count)), dim3(blockSize), sharedBytes};
}

/// At least `count` threads.
inline LaunchShape threads(int64_t count, int blockSize = kBlockSize) {
  return blocks(ceilDiv(count, blockSize), blockSize);
}

__device__ __forceinline__ int64_t threadIndex() {
  return static_cast<int64_t>(blockIdx.x) * blockDim.x + threadIdx.x;
}

/// Splits a flat index into coordinates: removes the innermost, which is below `count`, from
/// `rest`.
template <class Index>
__device__ __forceinline__ Index takeDigit(Index &rest, std::type_identity_t<Index> count) {
  Index digit = rest % count;
  rest /= count;
  return digit;
}

/// Records bad data; any thread may call it.
__device__ __noinline__ inline void report(Check check, int64_t position, int64_t value) {
  volatile Fault &fault = *check.fault;
  // Each thread checks again while it waits, so that most leave without ever taking the lock.
  while (fault.check == 0 || (fault.check == check.id && position < fault.position)) {
    if (atomicCAS(&check.fault->lock, 0, 1) != 0) {
      __nanosleep(200);
      continue;
    }
    if (fault.check == 0 || position < fault.position) {
      fault.position = position;
      fault.value = value;
      __threadfence();
      fault.check = check.id;
    }
    __threadfence();
    atomicExch(&check.fault->lock, 0);
    return;
  }
}

} // namespace sparse_mlir::kernels::cuda
