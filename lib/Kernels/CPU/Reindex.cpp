#include "../Common/Reindex.h"

#include "Family.h"
#include "Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(ReindexKernels::kName, instanceOf<CommonReindexKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
