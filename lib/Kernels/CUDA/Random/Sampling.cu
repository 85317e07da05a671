#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Random/Sampling.h"

namespace sparse_mlir::kernels::cuda {

[[maybe_unused]] const bool registered = kernelTable().add<CommonSamplingKernels<Loops>>();

} // namespace sparse_mlir::kernels::cuda
