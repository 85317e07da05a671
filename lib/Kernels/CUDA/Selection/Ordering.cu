#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Selection/Ordering.h"

namespace sparse_mlir::kernels::cuda {

[[maybe_unused]] const bool registered = kernelTable().add<CommonOrderingKernels<Loops>>();

} // namespace sparse_mlir::kernels::cuda
