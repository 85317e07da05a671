#include "../Common/Winners.h"
#include "Loops.cuh"

namespace sparse_mlir::kernels::cuda {

using Winners = CommonWinnerKernels<Loops>;
SPARSE_REGISTER_CUDA_KERNELS(Winners)

} // namespace sparse_mlir::kernels::cuda
