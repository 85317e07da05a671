#include "Kernels/Common/Selection/Reindex.h"

#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] const bool registered = kernelTable().add<CommonReindexKernels<Loops>>();

} // namespace sparse_mlir::kernels::cpu
