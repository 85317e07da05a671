#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Solve/Preconditioner.h"

namespace sparse_mlir::kernels::cuda {

[[maybe_unused]] const bool registered = kernelTable().add<CommonSquareKernels<Loops>>() &&
                                         kernelTable().add<CommonPreconditionerKernels<Loops>>();

} // namespace sparse_mlir::kernels::cuda
