// Stages of shared memory that one thread has the copy engine fill, and that others use in turn.
// It needs Hopper.
#pragma once

#include "CopyEngine.h"
#include "Staging.cuh"

#include <cuda/ptx>

namespace sparse_mlir::kernels::cuda {

/// A batch of matrices that the engine copies into a kind of `SwizzledTile`. It is a parameter of
/// the kernel.
template <class Tile>
struct Source {
  Source(const void *data, std::array<int64_t, 3> shape)
      : map(describeForCopies(data, shape, Tile::kHeight, Tile::kSlabColumns)) {}

  CUtensorMap map;
};

/// Each thread goes round the ring by itself.
template <class Stage, int kStages>
class StageRing {
public:
  struct Shared {
    Stage stages[kStages];
    uint64_t isFull[kStages], isFree[kStages];
  };

  /// The whole block calls it. `users` threads will release each stage.
  __device__ __forceinline__ StageRing(Shared &shared, unsigned users) : shared_(shared) {
    if (threadIdx.x < kStages) {
      ::cuda::ptx::mbarrier_init(&shared.isFull[threadIdx.x], 1);
      ::cuda::ptx::mbarrier_init(&shared.isFree[threadIdx.x], users);
      ::cuda::ptx::fence_proxy_async();
    }
    __syncthreads();
  }

  /// Waits until the next stage is free. The copies that follow must fill all of it.
  __device__ __forceinline__ Stage &startFilling() {
    using namespace ::cuda::ptx;
    advance();
    wait(shared_.isFree[stage_], lap_ ^ 1);
    mbarrier_arrive_expect_tx(sem_release, scope_cta, space_shared, &shared_.isFull[stage_],
                              sizeof(Stage));
    return shared_.stages[stage_];
  }
  template <class Part>
  __device__ __forceinline__ void copy(Part &to, const Part &from) {
    using namespace ::cuda::ptx;
    cp_async_bulk(space_cluster, space_global, &to, &from, sizeof(Part), &shared_.isFull[stage_]);
  }
  template <class Tile>
  __device__ __forceinline__ void copy(Tile &to, const Source<Tile> &from, int member, int row,
                                       int column) {
    using namespace ::cuda::ptx;
#pragma unroll
    for (int slab = 0; slab < Tile::kColumns; slab += Tile::kSlabColumns)
      cp_async_bulk_tensor(space_cluster, space_global, to.elements + to.offsetOf(0, slab),
                           &from.map, {column + slab, row, member}, &shared_.isFull[stage_]);
  }

  /// Waits until the next stage is full.
  __device__ __forceinline__ const Stage &take() {
    advance();
    wait(shared_.isFull[stage_], lap_);
    return shared_.stages[stage_];
  }
  /// Of the stage that was taken `age` stages before the last. Each thread speaks for itself, as
  /// racecheck does not see that one lane may speak for its warp.
  __device__ __forceinline__ void release(int age) {
    ::cuda::ptx::mbarrier_arrive(&shared_.isFree[stage_ - age + (stage_ < age ? kStages : 0)]);
  }

private:
  __device__ __forceinline__ static void wait(uint64_t &barrier, unsigned lap) {
    while (!::cuda::ptx::mbarrier_try_wait_parity(&barrier, lap)) {
    }
  }
  __device__ __forceinline__ void advance() {
    if (++stage_ == kStages) {
      stage_ = 0;
      lap_ ^= 1;
    }
  }

  Shared &shared_;
  int stage_ = -1;
  /// Whether an odd number are done.
  unsigned lap_ = 0;
};

} // namespace sparse_mlir::kernels::cuda
