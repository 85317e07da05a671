#include "Kernels/Common/Solve/Square.h"
#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {

using Kernels = CommonSquareKernels<Loops>;
SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace sparse_mlir::kernels::cuda
