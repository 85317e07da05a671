#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Structure/Ranges.h"

namespace sparse_mlir::kernels::cuda {

[[maybe_unused]] const bool registered = kernelTable().add<CommonRangeKernels<Loops>>();

} // namespace sparse_mlir::kernels::cuda
