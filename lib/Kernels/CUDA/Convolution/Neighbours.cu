#include "Kernels/Common/Convolution/Neighbours.h"
#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {

using Kernels = CommonNeighbourKernels<Loops>;
SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace sparse_mlir::kernels::cuda
