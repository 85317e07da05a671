#include "Kernels/Common/Selection/Reindex.h"

#include "Kernels/CPU/Core/Family.h"
#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(ReindexKernels::kName, instanceOf<CommonReindexKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
