#include "Kernels/CPU/Core/Loops.h"
#include "Kernels/Common/Solve/Preconditioner.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] const bool registered = kernelTable().add<CommonSquareKernels<Loops>>() &&
                                         kernelTable().add<CommonPreconditionerKernels<Loops>>();

} // namespace sparse_mlir::kernels::cpu
