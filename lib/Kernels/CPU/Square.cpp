#include "../Common/Square.h"

#include "Family.h"
#include "Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(SquareKernels::kName, instanceOf<CommonSquareKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
