#include "Kernels/Common/Convolution/Neighbours.h"

#include "Kernels/CPU/Core/Family.h"
#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] static const bool registered =
    kernelTable().add(NeighbourKernels::kName, instanceOf<CommonNeighbourKernels<Loops>>);

} // namespace sparse_mlir::kernels::cpu
