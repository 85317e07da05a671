// Rows that are gathered into shared memory, while the rows before them are used.
#pragma once

#include "Launch.cuh"
#include "Pack.cuh"

namespace sparse_mlir::kernels::cuda {

/// Rows in shared memory, padded so that the same column of 8 rows falls into different banks.
template <class T, int kRows, int kColumns>
struct alignas(16) SharedTile {
  T rows[kRows][kColumns + kPackWidth<T>];
};

/// Whether all rows, which have `width` elements each, are made of aligned packs.
template <class T>
__device__ __forceinline__ bool isInPacks(const void *data, int64_t width) {
  return width % kPackWidth<T> == 0 && reinterpret_cast<uintptr_t>(data) % sizeof(Pack<T>) == 0;
}

/// Starts to copy one pack to shared memory, or to fill it with zeros.
__device__ __forceinline__ void copyPackAsync(void *to, const void *from, bool isPresent = true) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(
                   static_cast<unsigned>(__cvta_generic_to_shared(to))),
               "l"(from), "r"(isPresent ? 16 : 0)
               : "memory");
}

/// Some columns of a matrix. Beyond `width` of them, and in a negative row, there are zeros.
template <class T>
struct Columns {
  const T *data;
  int64_t stride;
  int64_t width;
  bool isInPacks;

  /// Starts to fill `kRows` rows of `tile` with the rows `rowOf(0)`, ... All `kThreads` call it.
  template <int kRows, int kThreads, int kPitch, class RowOf>
  __device__ __forceinline__ void gather(T (*tile)[kPitch], const RowOf &rowOf) const {
    constexpr int kRun = kPackWidth<T>;
    constexpr int kPacks = kPitch / kRun - 1;
    constexpr int kRowsAtOnce = kThreads / kPacks;
    static_assert(kThreads % kPacks == 0 && kRows % kRowsAtOnce == 0);
    int column = threadIdx.x % kPacks * kRun;
    int firstRow = threadIdx.x % kThreads / kPacks;
    if (isInPacks) {
#pragma unroll
      for (int step = 0; step < kRows / kRowsAtOnce; ++step) {
        int row = firstRow + step * kRowsAtOnce;
        int source = rowOf(row);
        bool isPresent = source >= 0 && column < width;
        copyPackAsync(&tile[row][column], data + (isPresent ? source * stride + column : 0),
                      isPresent);
      }
      return;
    }
#pragma unroll 2
    for (int row = firstRow; row < kRows; row += kRowsAtOnce) {
      int source = rowOf(row);
      Pack<T> pack;
#pragma unroll
      for (int lane = 0; lane < kRun; ++lane)
        pack[lane] =
            source >= 0 && column + lane < width ? data[source * stride + column + lane] : T{};
      storePack(&tile[row][column], pack);
    }
  }
};

/// Calls `load(stage)` and later `use(stage)` for each of `steps` in turn, with the loads of
/// `kStages - 1` steps under way. The whole block calls it, and ends at a barrier.
template <int kStages, class Load, class Use>
__device__ __forceinline__ void pipeline(int steps, Load load, Use use) {
  int stage = 0;
#pragma unroll 1
  for (int step = 1 - kStages; step < steps; ++step) {
    if (step >= 0) {
      asm volatile("cp.async.wait_group %0;" ::"n"(kStages - 2) : "memory");
      __syncthreads();
    }
    if (step + kStages - 1 < steps)
      load(stage);
    asm volatile("cp.async.commit_group;" ::: "memory");
    stage = stage == kStages - 1 ? 0 : stage + 1;
    if (step >= 0)
      use(stage);
  }
  __syncthreads();
}

/// The block's dynamic shared memory.
template <class Shared>
__device__ __forceinline__ Shared &sharedMemory() {
  extern __shared__ uint4 tileMemory[];
  return *reinterpret_cast<Shared *>(tileMemory);
}

} // namespace sparse_mlir::kernels::cuda
