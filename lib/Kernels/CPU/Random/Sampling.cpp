#include "Kernels/Common/Random/Sampling.h"

#include "Kernels/CPU/Structure/RadixSort.h"

namespace sparse_mlir::kernels::cpu {

[[maybe_unused]] const bool registered =
    kernelTable().add<CommonSamplingKernels<SamplingLoops<Loops>>>();

} // namespace sparse_mlir::kernels::cpu
