#include "Kernels/Common/Matmul/Winners.h"

#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] const bool registered = kernelTable().add<CommonWinnerKernels<Loops>>();

} // namespace sparse_mlir::kernels::cpu
