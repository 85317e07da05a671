#include "Kernels/Common/Solve/Square.h"

#include "Kernels/CPU/Core/Family.h"
#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(SquareKernels::kName, instanceOf<CommonSquareKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
