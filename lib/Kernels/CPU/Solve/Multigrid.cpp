#include "Kernels/Common/Solve/Multigrid.h"

#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {
namespace {

[[maybe_unused]] const bool registered = kernelTable().add<CommonMultigridKernels<Loops>>();

} // namespace
} // namespace sparse_mlir::kernels::cpu
