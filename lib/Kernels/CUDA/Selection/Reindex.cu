#include "Kernels/Common/Selection/Reindex.h"
#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {

using Kernels = CommonReindexKernels<Loops>;
SPARSE_REGISTER_CUDA_KERNELS(Kernels)

} // namespace sparse_mlir::kernels::cuda
