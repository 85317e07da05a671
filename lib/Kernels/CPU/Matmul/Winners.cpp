#include "Kernels/Common/Matmul/Winners.h"

#include "Kernels/CPU/Core/Family.h"
#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(WinnerKernels::kName, instanceOf<CommonWinnerKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
