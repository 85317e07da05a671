#include "FastDoubles.cuh"

#include "Kernels/CUDA/Core/Stream.h"

#include <string_view>

namespace sparse_mlir::kernels::cuda {
namespace {

/// It tells which GPU the loaded code was built for.
__global__ void probe() {}

} // namespace

// The H800 and the H20 have the same instructions at a small fraction of the speed, so it goes by
// the name. A build for an older GPU lacks them.
bool hasFastDoubles() {
  return holdsForDevice([](int device) {
    cudaDeviceProp properties;
    cudaFuncAttributes code;
    require(cudaGetDeviceProperties(&properties, device));
    require(cudaFuncGetAttributes(&code, probe));
    std::string_view name = properties.name;
    return code.ptxVersion >= 90 &&
           (name.find("H100") != name.npos || name.find("H200") != name.npos);
  });
}

} // namespace sparse_mlir::kernels::cuda
