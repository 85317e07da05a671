#include "Kernels/CUDA/Core/Loops.cuh"
#include "Kernels/Common/Selection/Reindex.h"

namespace sparse_mlir::kernels::cuda {

[[maybe_unused]] const bool registered = kernelTable().add<CommonReindexKernels<Loops>>();

} // namespace sparse_mlir::kernels::cuda
