#include "Kernels/Common/Solve/Preconditioner.h"
#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {

struct RaisingLoops : Loops {
  __device__ static void raise(int32_t &word, int32_t value) {
    if (word < value)
      atomicMax(&word, value);
  }
};

using Kernels = CommonPreconditionerKernels<RaisingLoops>;
SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace sparse_mlir::kernels::cuda
