#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Tiles/Tiling.h"

namespace sparse_mlir::kernels::cuda {

struct WarpTeam {
  static constexpr int kSize = kWarpSize;

  __device__ static int lane() { return laneNumber(); }
  __device__ static int32_t least(int32_t value) { return warpMin(value); }
  __device__ static uint64_t either(uint64_t bits) {
    return uint64_t{warpOr(static_cast<unsigned>(bits >> 32))} << 32 |
           warpOr(static_cast<unsigned>(bits));
  }
};

[[maybe_unused]] const bool registered = kernelTable().add<CommonTilingKernels<Loops, WarpTeam>>();

} // namespace sparse_mlir::kernels::cuda
