#include "Kernels/Common/Matmul/Winners.h"
#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {

using Kernels = CommonWinnerKernels<Loops>;
SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace sparse_mlir::kernels::cuda
