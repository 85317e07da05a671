#include "Kernels/Common/Convolution/Neighbours.h"

#include "Kernels/CPU/Core/Loops.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] const bool registered = kernelTable().add<CommonNeighbourKernels<Loops>>();

} // namespace sparse_mlir::kernels::cpu
