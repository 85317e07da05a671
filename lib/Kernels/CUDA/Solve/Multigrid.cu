#include "Kernels/Common/Solve/Multigrid.h"

#include "Kernels/CUDA/Core/Loops.cuh"

namespace sparse_mlir::kernels::cuda {
namespace {

[[maybe_unused]] const bool registered = kernelTable().add<CommonMultigridKernels<Loops>>();

} // namespace
} // namespace sparse_mlir::kernels::cuda
