#include "../Common/Pooling.h"

#include "Family.h"
#include "Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(PoolingKernels::kName, instanceOf<CommonPoolingKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
