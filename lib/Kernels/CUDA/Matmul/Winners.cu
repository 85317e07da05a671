#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Matmul/Winners.h"

namespace sparse_mlir::kernels::cuda {

[[maybe_unused]] const bool registered = kernelTable().add<CommonWinnerKernels<Loops>>();

} // namespace sparse_mlir::kernels::cuda
