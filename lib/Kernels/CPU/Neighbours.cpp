#include "../Common/Neighbours.h"

#include "Family.h"
#include "Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(NeighbourKernels::kName, instanceOf<CommonNeighbourKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
