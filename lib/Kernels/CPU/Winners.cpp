#include "../Common/Winners.h"

#include "Family.h"
#include "Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(WinnerKernels::kName, instanceOf<CommonWinnerKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
